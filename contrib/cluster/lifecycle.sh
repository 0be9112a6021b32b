# shellcheck shell=bash
# The `up` and `down` commands.

require_programs() {
    local program
    for program in munge munged slurmctld slurmd slurmdbd sinfo mariadbd mariadb-install-db bindfs nft ip tc ss \
        nsenter unshare setpriv flock hostname; do
        PATH=$CLUSTER_PATH command -v "$program" >/dev/null ||
            die "$program is missing; on Debian, $CONTRIB/install-packages installs it"
    done
}

require_fuse() {
    ((CACHE_SECONDS == 0)) || (: <>/dev/fuse) 2>/dev/null ||
        unsupported "this machine does not allow FUSE, which the shared folder needs unless you pass --cache 0"
}

# The facts file is written last, so an interrupted start does not count.
is_up() {
    [[ -f $STATE/facts ]] && is_running head-anchor head && is_running slurmctld head
}

refuse_from_inside() {
    local host
    for host in "${HOSTS[@]}"; do
        if process_is_on $$ "$host"; then die "leave the cluster's shell first"; fi
    done
}

tear_down() {
    rm -f "$STATE/facts"
    halt_hosts
    remove_network
    # A cgroup stays busy for a moment after its last process has gone.
    wait_until 5 remove_cgroups 2>/dev/null || remove_cgroups
    remove_state
}

clear_stale_cluster() {
    state_is_ours || return 0
    lock_state
    if is_up; then die "$CLUSTER is already up; stop it with '$0 down'"; fi
    refuse_from_inside
    tear_down
}

# `down` removes things by name, so no name may belong to anything else.
require_free_names() {
    local taken
    taken=$(existing_namespaces; existing_cgroups; if [[ -e $STATE || -L $STATE ]]; then echo "$STATE"; fi)
    [[ -z $taken ]] || die "not made by this script, but in its way: ${taken//$'\n'/, }; set another WEFT_CLUSTER_NAME"
}

cluster_up() {
    require_programs
    clear_stale_cluster
    require_namespaces
    require_fuse
    require_free_names
    require_products
    create_state

    trap abandon_start EXIT
    trap 'exit 1' HUP INT TERM
    create_cgroups
    create_network
    create_users
    install_products
    configure_slurm
    apply_firewall
    keep_mpi_to_open_ports
    keep_originals
    boot_hosts
    start_daemons
    if $WITH_SSHD; then start_sshd; fi
    write_facts
    trap - EXIT HUP INT TERM

    echo "$CLUSTER is up; enter it with '$0 shell'"
}

# Whatever status a failed program gave, `up` reports 1, or 3 for an unsupported machine.
abandon_start() {
    trap '' HUP INT TERM
    tear_down
    exit "$FAILURE_STATUS"
}

cluster_down() {
    state_is_ours || return 0
    refuse_from_inside
    lock_state
    tear_down
}
