# shellcheck shell=bash
# The `fault` command.

# The command line sets these.
FAULT=
FAULT_NODE=

node_is_empty() {
    local pids
    mapfile -t pids < <(ip netns pids "$(namespace_of "$1")")
    ((${#pids[@]})) || return 0
    kill -KILL "${pids[@]}" 2>/dev/null
    thaw_cgroup "$1"
    return 1
}

# The link goes down first, because a host that loses power does not close its connections. The node's disk
# is emptied when it boots again.
fault_power_off() {
    ip_on head link set "$1" down
    wait_until 30 node_is_empty "$1" || die "some processes on $1 will not end"
}

fault_power_on() {
    is_running "$1-anchor" "$1" && die "$1 is already on"
    ip_on head link set "$1" up
    wait_until 5 clear_cgroup "$1" 2>/dev/null || clear_cgroup "$1"
    boot_host "$1"
    # The kernel has not restarted, so -b makes slurmd report that the node has.
    start_slurmd "$1" -b
}

fault_partition() {
    run_on "$1" nft --file "$CONTRIB/cluster/partition.nft"
}

fault_heal() {
    run_on "$1" nft 'table inet partition; delete table inet partition'
}

fault_restart_controller() {
    restart_controller
}

cluster_fault() {
    require_up
    "fault_${FAULT//-/_}" "$FAULT_NODE"
}
