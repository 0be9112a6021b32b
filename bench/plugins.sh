# shellcheck shell=bash
# What the plugins add to an ordinary sbatch. Two test clusters, one with both plugins and one with none, take
# turns, so that the machine's own drift falls on both alike.
set -euo pipefail

cluster=$(dirname "$0")/../contrib/test-cluster
ROUNDS=20
CALLS=100

on() {
    WEFT_CLUSTER_NAME=weft-bench-$1 "$cluster" "${@:2}"
}

times=$(mktemp -d)
trap 'on none down; on both down; rm -r "$times"' EXIT
for plugins in none both; do on $plugins up --plugins $plugins >/dev/null; done

for ((round = 0; round < ROUNDS; round++)); do
    for plugins in none both; do
        # shellcheck disable=SC2016  # The inner shell expands them.
        on $plugins shell bash -ec '
            cd
            for _ in $(seq "$1"); do
                start=${EPOCHREALTIME/./}
                sbatch --quiet --hold --wrap true
                echo $((${EPOCHREALTIME/./} - start))
            done
            scancel --me' - $CALLS >>"$times/$plugins"
    done
done

jq --null-input --raw-output --slurpfile none "$times/none" --slurpfile both "$times/both" '
    def median: sort | .[length / 2 | floor];
    "sbatch takes \($both | median) µs with the plugins and \($none | median) µs without:"
    + " \((($both | median) / ($none | median) - 1) * 1000 | round / 10) % more"'
