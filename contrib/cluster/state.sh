# shellcheck shell=bash
# The state folder. Its marker is the proof that the folder, and the namespaces and cgroups named
# after it, are ours to delete.

STATE_MARKER=$STATE/made-by-test-cluster

state_is_ours() {
    [[ ! -L $STATE && -O $STATE && -f $STATE_MARKER ]]
}

require_up() {
    { state_is_ours && [[ -f $STATE/facts ]]; } || die "$CLUSTER is not up; start it with '$0 up'"
}

# Held until exit, so that a cluster that is still starting is never mistaken for a crashed one.
lock_state() {
    exec 9<"$STATE"
    flock --nonblock 9 || die "another 'up' or 'down' is working on $CLUSTER"
}

create_state() {
    mkdir "$STATE"
    lock_state
    touch "$STATE_MARKER"
    mkdir "$STATE"/{bin,lib,etc,names,log,run,spool} "$LOCAL_DISK"
    mkdir --mode=700 "$STATE/disks"
}

# The marker goes last, so that an interrupted removal can be repeated.
remove_state() {
    find "$STATE" -mindepth 1 -maxdepth 1 ! -path "$STATE_MARKER" -exec rm -rf --one-file-system {} +
    rm "$STATE_MARKER"
    rmdir "$STATE"
}

write_facts() {
    local node
    for node in "${NODES[@]}"; do
        echo "$node ${QUOTA_PERCENT[$node]} ${CORES[$node]} $LINK_BITS_PER_SECOND"
    done >"$STATE/facts"
}
