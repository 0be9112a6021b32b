# shellcheck shell=bash
# Slurm's configuration files.

IPV6_SETTING=CommunicationParameters=EnableIPv6,DisableIPv4

# Slurm confines a device by its numbers, so each stand-in GPU needs its own, and jobs must be able to do without
# them. The first four are /dev/full, /dev/net/tun, /dev/fuse and /dev/random, which any user may open on a usual
# machine. No driver has the others, so opening one that is allowed fails with "No such device or address".
GPU_DEVICES=('1 7' '10 200' '10 229' '1 8' '60 0' '60 1' '60 2' '60 3')

# Slurm installs its private library beside its plugins.
slurm_plugin_folder() {
    local library
    library=$(ldd "$(command -v slurmctld)" | awk '$1 == "libslurmfull.so" { print $3 }')
    [[ -f $library ]] || die "cannot find Slurm's plugin folder: slurmctld does not load libslurmfull.so"
    dirname "$library"
}

# Prints a number such as 2205.
slurm_release() {
    slurmctld -V | sed -E 's/.* ([0-9]+)\.([0-9]+)\..*/\1\2/'
}

node_lines() {
    local node
    for node in "${NODES[@]}"; do
        echo "NodeName=$node Sockets=1 CoresPerSocket=${CORES[$node]} ThreadsPerCore=$THREADS" \
            "RealMemory=${MEMORY_MB[$node]} Features=${FEATURE[$node]}$( ((${GPUS[$node]} == 0)) || echo " Gres=gpu:${GPUS[$node]}")"
    done
}

# Prints the largest default that still lets jobs with no memory request use every CPU of every node.
default_memory_per_cpu() {
    local node
    for node in "${NODES[@]}"; do
        echo $((${MEMORY_MB[$node]} / ${CORES[$node]} / THREADS))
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
    local plugin_folders submit_plugins=lua
    plugin_folders=$(slurm_plugin_folder):$STATE/lib
    if [[ $PLUGINS == both ]]; then submit_plugins=lua,weft; fi
    fill_template "$CONTRIB/cluster/slurm.conf.in" \
        STATE "$STATE" \
        LOCAL_DISK "$LOCAL_DISK" \
        MUNGE_SOCKET "$MUNGE_SOCKET" \
        PLUGIN_FOLDERS "$plugin_folders" \
        SUBMIT_PLUGINS "$submit_plugins" \
        SRUN_PORTS "$SRUN_PORTS" \
        MEMORY_PER_CPU "$(default_memory_per_cpu)" \
        NODES "$(node_lines)"
    if $IPV6; then echo "$IPV6_SETTING"; fi
    paper_settings
}

# Slurm confines a node's first CPU to the machine's first, so nodes of one CPU would all share that one, and none
# would get its quota. Each slurmd is therefore told that such a CPU is a core of two threads.
write_slurmd_conf() {
    if [[ -e $STATE/etc/bind || $(nproc --all) == 1 ]]; then
        cat "$STATE/etc/slurm.conf"
    else
        sed -E '/^NodeName=node/{/ Sockets=1\b/{/ CoresPerSocket=1\b/s/ ThreadsPerCore=1\b/ ThreadsPerCore=2 CPUs=1/}}' \
            "$STATE/etc/slurm.conf"
    fi
}

write_plugstack_conf() {
    if [[ $PLUGINS != none ]]; then echo "optional $STATE/lib/spank_weft.so weft=$STATE/bin/weft"; fi
}

# The machine's systemd, if it has one, would move slurmstepd out of the node's cgroup.
write_cgroup_conf() {
    if cgroups_are_v2; then printf '%s\n' CgroupPlugin=cgroup/v2 IgnoreSystemd=yes; else echo CgroupPlugin=cgroup/v1; fi
    printf 'Constrain%s=yes\n' Cores RAMSpace Devices
    # slurmd refuses to start if it is asked for this on a kernel that cannot do it.
    if cgroups_can_limit_swap; then echo ConstrainSwapSpace=yes; fi
}

write_gres_conf() {
    local node gpu major minor
    for node in "${NODES[@]}"; do
        for ((gpu = 0; gpu < ${GPUS[$node]}; gpu++)); do
            read -r major minor <<<"${GPU_DEVICES[gpu]}"
            [[ -e $STATE/etc/gpu$gpu ]] || mknod --mode=666 "$STATE/etc/gpu$gpu" c "$major" "$minor"
            echo "NodeName=$node Name=gpu File=$STATE/etc/gpu$gpu"
        done
    done
}

configure_slurm() {
    if $BIND; then touch "$STATE/etc/bind"; fi
    write_gres_conf >"$STATE/etc/gres.conf"
    write_slurm_conf >"$STATE/etc/slurm.conf"
    write_slurmd_conf >"$STATE/etc/slurmd.conf"
    write_plugstack_conf >"$STATE/etc/plugstack.conf"
    write_cgroup_conf >"$STATE/etc/cgroup.conf"
    cp "$CONTRIB/cluster/job_submit.lua" "$STATE/etc"
    if [[ $PAPER_AS == cloud ]]; then install_power_programs; fi
    daemon_settings >"$STATE/run/settings"
}
