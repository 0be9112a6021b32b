# shellcheck shell=bash
# A cgroup for each node, whose CPU quota makes the nodes truly unequal. Works on cgroup v1 and v2.

# The period is short, so that the quota slows even a brief task.
QUOTA_PERIOD_US=20000

# Prints nothing when no hierarchy has the cpu controller.
find_cpu_hierarchy() {
    local mount
    findmnt --noheadings --first-only --types cgroup --options cpu --output TARGET && return
    while read -r mount; do
        if grep -qsw cpu "$mount/cgroup.controllers"; then
            echo "$mount"
            return
        fi
    done < <(findmnt --noheadings --list --types cgroup2 --output TARGET)
}

CPU_HIERARCHY=$(find_cpu_hierarchy)

cgroup_of() {
    echo "$CPU_HIERARCHY/$CLUSTER-$1"
}

hierarchy_is_v2() {
    [[ -e $CPU_HIERARCHY/cgroup.controllers ]]
}

set_quota() {
    local cgroup quota_us=$((QUOTA_PERIOD_US * ${QUOTA_PERCENT[$1]} / 100))
    cgroup=$(cgroup_of "$1")
    if hierarchy_is_v2; then
        echo "$quota_us $QUOTA_PERIOD_US" >"$cgroup/cpu.max"
    else
        echo "$QUOTA_PERIOD_US" >"$cgroup/cpu.cfs_period_us" && echo "$quota_us" >"$cgroup/cpu.cfs_quota_us"
    fi
}

# Moves the calling shell, and so all that it starts, into the node's cgroup.
join_quota() {
    local pid=$BASHPID
    echo "$pid" >"$(cgroup_of "$1")/cgroup.procs"
}

# This also tries to join each cgroup, which a container can refuse even though it allowed the rest.
try_quotas() {
    local node
    for node in "${NODES[@]}"; do
        mkdir -p "$(cgroup_of "$node")" && set_quota "$node" && (join_quota "$node") || return
    done
}

# On success the controller stays enabled for good, as others may come to rely on it.
try_quotas_with_controller() {
    local control=$CPU_HIERARCHY/cgroup.subtree_control
    if ! hierarchy_is_v2 || grep -qw cpu "$control"; then
        try_quotas
    else
        echo +cpu >"$control" || return
        try_quotas || { echo -cpu >"$control"; return 1; }
    fi
}

create_quotas() {
    local error
    [[ -n $CPU_HIERARCHY ]] || unsupported "this machine does not allow CPU quotas (no cgroup has the cpu controller)"
    error=$(try_quotas_with_controller 2>&1) ||
        unsupported "this machine does not allow CPU quotas in $CPU_HIERARCHY (${error##*: })"
}

existing_cgroups() {
    local node
    [[ -n $CPU_HIERARCHY ]] || return 0
    for node in "${NODES[@]}"; do
        if [[ -d $(cgroup_of "$node") ]]; then cgroup_of "$node"; fi
    done
}

# A process of another pid namespace is listed as 0, and `kill 0` would signal our own process group.
pids_in_cgroups() {
    existing_cgroups | xargs -r -I{} sed '/^0$/d' {}/cgroup.procs
}

remove_quotas() {
    existing_cgroups | xargs -r -d '\n' rmdir
}
