# shellcheck shell=bash
# Starts the test cluster for a test. If none can start here, the test exits with 77, which ctest takes for a skip,
# unless WEFT_REQUIRE_SLURM is set.

SKIPPED=77
cluster=$(dirname "${BASH_SOURCE[0]}")/../../contrib/test-cluster

skip() {
    echo "$1" >&2
    if [[ -n ${WEFT_REQUIRE_SLURM-} ]]; then exit 1; else exit "$SKIPPED"; fi
}

# prepare_machine NAME BUILD [ARG...]: runs the calling script again as root if need be, with BUILD and the rest
# as its arguments. The cluster's name ends with NAME, so that several tests can run at once.
prepare_machine() {
    if ((EUID != 0)); then
        sudo --non-interactive true || skip "the test cluster needs root"
        exec sudo env "WEFT_REQUIRE_SLURM=${WEFT_REQUIRE_SLURM-}" "WEFT_CLUSTER_NAME=${WEFT_CLUSTER_NAME-}" "$0" "${@:2}"
    fi
    PATH=$PATH:/usr/sbin hash slurmctld slurmdbd mariadbd bindfs || skip "it needs contrib/install-packages"
    build=$2
    # The tests expect the cluster's own user, and not the one who ran sudo.
    unset SUDO_USER
    WEFT_CLUSTER_NAME=${WEFT_CLUSTER_NAME:-weft-ctest}-${1,,}
    export WEFT_CLUSTER_NAME=${WEFT_CLUSTER_NAME:0:32}
}

# start_cluster [FLAGS FOR test-cluster up]
start_cluster() {
    local status=0
    "$cluster" down
    "$cluster" up --build "$build" "$@" || status=$?
    ((status != 3)) || skip "this machine cannot hold the test cluster"
    ((status == 0)) || exit "$status"
}
