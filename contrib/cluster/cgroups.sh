# shellcheck shell=bash
# A cgroup for each node. Its CPU quota makes the nodes truly unequal. The node takes it for the root of all
# cgroups, so its slurmd confines jobs below the quota and makes nothing outside. Works on cgroup v1 and v2.

# The period is short, so that the quota slows even a brief task.
QUOTA_PERIOD_US=20000

CGROUP_MOUNT=/sys/fs/cgroup
V1_CONTROLLERS=(cpu cpuacct cpuset memory devices freezer)
# Slurm 22.05 overlooks the last of a cgroup's controllers, which would be memory without pids.
V2_CONTROLLERS=(cpu cpuset memory pids)

cgroups_are_v2() {
    [[ -e $CGROUP_MOUNT/cgroup.controllers ]]
}

# The first has the cpu controller. On v1, two of them may be links to the same hierarchy.
if cgroups_are_v2; then HIERARCHIES=("$CGROUP_MOUNT"); else HIERARCHIES=("${V1_CONTROLLERS[@]/#/$CGROUP_MOUNT/}"); fi

set_quota() {
    local cgroup=${HIERARCHIES[0]}/$CLUSTER-$1 quota_us=$((QUOTA_PERIOD_US * ${QUOTA_PERCENT[$1]} / 100))
    if cgroups_are_v2; then
        echo "$quota_us $QUOTA_PERIOD_US" >"$cgroup/cpu.max"
    else
        echo "$QUOTA_PERIOD_US" >"$cgroup/cpu.cfs_period_us" && echo "$quota_us" >"$cgroup/cpu.cfs_quota_us"
    fi
}

# join_cgroup NODE [CHILD]: moves the calling shell, and so all that it starts, into the node's cgroup.
join_cgroup() {
    local hierarchy pid=$BASHPID
    for hierarchy in "${HIERARCHIES[@]}"; do
        echo "$pid" >"$hierarchy/$CLUSTER-$1/${2-}/cgroup.procs" || return
    done
}

# On v2, a cgroup that passes controllers on to its children may hold no process itself.
join_node() {
    if cgroups_are_v2; then join_cgroup "$1" init.scope; else join_cgroup "$1"; fi
}

# pass_on_controllers + | - CGROUP
pass_on_controllers() {
    echo "${V2_CONTROLLERS[*]/#/$1}" >"$2/cgroup.subtree_control"
}

# A new v1 cpuset is empty, and takes no process until it is filled.
fill_cpuset() {
    local file
    for file in cpuset.cpus cpuset.mems; do
        cat "$CGROUP_MOUNT/cpuset/$file" >"$CGROUP_MOUNT/cpuset/$CLUSTER-$1/$file" || return
    done
}

# This also tries to join each cgroup, which a container can refuse even though it allowed the rest. On v2 the
# machine's controllers stay enabled for good, as others may come to rely on them.
try_cgroups() {
    local node
    if cgroups_are_v2; then pass_on_controllers + "$CGROUP_MOUNT" || return; fi
    for node in "${NODES[@]}"; do
        mkdir -p "${HIERARCHIES[@]/%//$CLUSTER-$node}" && set_quota "$node" || return
        cgroups_are_v2 || fill_cpuset "$node" || return
        (join_cgroup "$node") || return
    done
}

create_cgroups() {
    local hierarchy error
    for hierarchy in "${HIERARCHIES[@]}"; do
        [[ -e $hierarchy/cgroup.procs ]] || unsupported "this machine has no cgroups in $hierarchy"
    done
    error=$(try_cgroups 2>&1) || unsupported "this machine does not allow cgroups in $CGROUP_MOUNT (${error##*: })"
}

cgroups_can_limit_swap() {
    [[ -e $CGROUP_MOUNT/$CLUSTER-node1/memory.swap.max || -e $CGROUP_MOUNT/memory/memory.memsw.limit_in_bytes ]]
}

# show_own_cgroups NODE ANCHOR: makes the node's mounts agree with its cgroup namespace.
show_own_cgroups() {
    local hierarchy
    if cgroups_are_v2; then arrange_like_systemd "$@"; fi
    for hierarchy in $(realpath "${HIERARCHIES[@]}" | sort -u); do
        enter "$1" mount --bind "$hierarchy/$CLUSTER-$1" "$hierarchy"
    done
}

# Slurm's v2 plugin takes the parent of process 1's cgroup for the root, and with IgnoreSystemd it makes its scope
# in the system.slice there. The machine's process 1 is outside the node's cgroup, so the anchor stands in for it.
arrange_like_systemd() {
    local cgroup=$CGROUP_MOUNT/$CLUSTER-$1
    mkdir "$cgroup/init.scope" "$cgroup/system.slice"
    echo "$2" >"$cgroup/init.scope/cgroup.procs"
    pass_on_controllers + "$cgroup"
    pass_on_controllers + "$cgroup/system.slice"
    enter "$1" mount --bind "/proc/$2" /proc/1
}

# Leaves the cgroup of a node that has no process as it was before the node booted.
clear_cgroup() {
    find "${HIERARCHIES[@]/%//$CLUSTER-$1}" -mindepth 1 -depth -type d -delete || return
    if cgroups_are_v2; then pass_on_controllers - "$CGROUP_MOUNT/$CLUSTER-$1"; fi
}

# A process that Slurm has frozen on v1 does not die until it is thawed.
thaw_cgroup() {
    local cgroup=$CGROUP_MOUNT/freezer/$CLUSTER-$1 state
    [[ -d $cgroup ]] || return 0
    while read -r state; do
        echo THAWED >"$state"
    done < <(grep -rlsx --include=freezer.state 'FROZEN\|FREEZING' "$cgroup")
}

existing_cgroups() {
    local hierarchy node
    for hierarchy in "${HIERARCHIES[@]}"; do
        for node in "${NODES[@]}"; do
            if [[ -d $hierarchy/$CLUSTER-$node ]]; then echo "$hierarchy/$CLUSTER-$node"; fi
        done
    done | xargs -r realpath | sort -u
}

# A process of another pid namespace is listed as 0, and `kill 0` would signal our own process group.
pids_in_cgroups() {
    existing_cgroups | xargs -r grep -rhsvx --include=cgroup.procs 0
}

remove_cgroups() {
    existing_cgroups | xargs -r -I{} find {} -depth -type d -delete
}
