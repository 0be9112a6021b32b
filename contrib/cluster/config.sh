# shellcheck shell=bash
# Slurm's configuration files.

# Slurm installs its private library beside its plugins.
slurm_plugin_folder() {
    local library
    library=$(ldd "$(command -v slurmctld)" | awk '$1 == "libslurmfull.so" { print $3 }')
    [[ -f $library ]] || die "cannot find Slurm's plugin folder: slurmctld does not load libslurmfull.so"
    dirname "$library"
}

node_lines() {
    local node
    for node in "${NODES[@]}"; do
        echo "NodeName=$node Sockets=1 CoresPerSocket=${CORES[$node]} ThreadsPerCore=1" \
            "RealMemory=${MEMORY_MB[$node]} Features=${FEATURE[$node]}$( ((${GPUS[$node]} == 0)) || echo " Gres=gpu:${GPUS[$node]}")"
    done
}

# Prints the largest default that still lets jobs with no memory request use every core of every node.
default_memory_per_core() {
    local node
    for node in "${NODES[@]}"; do
        echo $((${MEMORY_MB[$node]} / ${CORES[$node]}))
    done | sort -n | sed -n 1p
}

# fill_template FILE [NAME VALUE]...: prints FILE with each @NAME@ replaced.
fill_template() {
    local text
    text=$(<"$1")
    shift
    while (($#)); do
        text=${text//"@$1@"/"$2"}
        shift 2
    done
    echo "$text"
}

write_slurm_conf() {
    local plugin_folders
    plugin_folders=$(slurm_plugin_folder):$STATE/lib
    fill_template "$CONTRIB/cluster/slurm.conf.in" \
        STATE "$STATE" \
        LOCAL_DISK "$LOCAL_DISK" \
        MUNGE_SOCKET "$MUNGE_SOCKET" \
        PLUGIN_FOLDERS "$plugin_folders" \
        TASK_PLUGIN "$TASK_PLUGIN" \
        MEMORY_PER_CORE "$(default_memory_per_core)" \
        NODES "$(node_lines)"
    if [[ $PLUGINS == both ]]; then echo "JobSubmitPlugins=weft"; fi
}

write_plugstack_conf() {
    if [[ $PLUGINS != none ]]; then echo "optional $STATE/lib/spank_weft.so weft=$STATE/bin/weft"; fi
}

# Slurm must leave cgroups alone: its v2 plugin wants systemd, and moves jobs out of the node's quota.
# "disabled" exists from 24.05. Before that the v1 plugin serves, on v2 machines too, because it does
# nothing until a proctrack, task or accounting plugin asks it to.
write_cgroup_conf() {
    local version
    version=$(SLURM_CONF=$STATE/etc/slurm.conf slurmd -V)
    version=${version##* }
    if ((${version%%.*} >= 24)); then
        echo "CgroupPlugin=disabled"
    else
        echo "CgroupPlugin=cgroup/v1"
    fi
}

# Slurm only wants a device file for each GPU, and never opens it.
write_gres_conf() {
    local node gpu
    for node in "${NODES[@]}"; do
        for ((gpu = 0; gpu < ${GPUS[$node]}; gpu++)); do
            [[ -e $STATE/etc/gpu$gpu ]] || mknod "$STATE/etc/gpu$gpu" c 195 "$gpu"
            echo "NodeName=$node Name=gpu File=$STATE/etc/gpu$gpu"
        done
    done
}

configure_slurm() {
    write_gres_conf >"$STATE/etc/gres.conf"
    write_slurm_conf >"$STATE/etc/slurm.conf"
    write_plugstack_conf >"$STATE/etc/plugstack.conf"
    write_cgroup_conf >"$STATE/etc/cgroup.conf"
}
