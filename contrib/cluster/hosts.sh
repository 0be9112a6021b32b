# shellcheck shell=bash
# Hosts and the processes on them. A sleeping process, the anchor, holds each host's name and mounts,
# so that they outlive a restart of its daemon.

CLUSTER_PATH=$STATE/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

pid_of() {
    cat "$STATE/run/$1.pid" 2>/dev/null
}

# is_running NAME HOST. It checks the namespace too, in case the pid was reused after a crash.
is_running() {
    local pid
    pid=$(pid_of "$1") && process_is_on "$pid" "$2"
}

# path_on HOST PATH: prints a path by which this script reaches the file as that host sees it.
path_on() {
    echo "/proc/$(pid_of "$1-anchor")/root$2"
}

exec_in_namespaces() {
    exec nsenter --target "$(pid_of "$1-anchor")" --net --uts --mount --cgroup \
        env -i "PATH=$CLUSTER_PATH" "SLURM_CONF=$STATE/etc/slurm.conf" "${@:2}"
}

# enter HOST COMMAND...: runs the command on the host, but outside its CPU quota.
enter() {
    (exec_in_namespaces "$@")
}

# exec_on HOST [VARIABLE=VALUE...] COMMAND...: replaces this shell, and drops its environment.
exec_on() {
    if [[ $1 != head ]]; then join_node "$1"; fi
    exec_in_namespaces "$@"
}

run_on() {
    (exec_on "$@")
}

close_extra_descriptors() {
    local path descriptor
    for path in "/proc/$BASHPID/fd/"*; do
        descriptor=${path##*/}
        if ((descriptor > 2)); then exec {descriptor}>&-; fi
    done
}

# Bash ignores SIGINT in background commands, and jobs would inherit that.
DETACHED=(setsid env --default-signal)

# in_background NAME COMMAND...: starts the command without the caller's open files, including the state lock.
in_background() {
    (
        close_extra_descriptors
        cd /
        "${@:2}"
    ) </dev/null >"$STATE/log/$1.out" 2>&1 &
    echo $! >"$STATE/run/$1.pid"
    disown
}

die_with_log() {
    say "$2; the end of its log:"
    tail -n 15 "$STATE/log/$1.out" >&2
    exit 1
}

exec_anchor() {
    if [[ $1 != head ]]; then join_cgroup "$1"; fi
    exec env -i "PATH=$CLUSTER_PATH" "${DETACHED[@]}" nsenter "--net=$(namespace_file "$1")" \
        unshare --uts --mount --cgroup --propagation slave sleep infinity
}

# Until it sleeps, the anchor may still share the machine's own mounts and host name.
anchor_is_asleep() {
    grep -qsx sleep "/proc/$(pid_of "$1-anchor")/comm"
}

write_name_files() {
    local host loopback=127.0.0.1
    if $IPV6; then loopback=::1; fi
    {
        echo "$loopback localhost"
        for host in "${HOSTS[@]}"; do echo "${ADDRESS[$host]} $host"; done
    } >"$STATE/names/hosts"
    printf '%s: files\n' passwd group shadow hosts networks protocols services >"$STATE/names/nsswitch.conf"
}

# A mount on a single file would vanish when the machine replaces that file, as it does when it adds a user.
mount_name_files() {
    enter "$1" mount -t overlay -o "ro,lowerdir=$STATE/names:/etc" names /etc ||
        unsupported "this machine does not allow overlay mounts"
    # nscd would answer from the machine's files instead.
    if [[ -d /run/nscd ]]; then enter "$1" mount -t tmpfs no-nscd /run/nscd; fi
}

# It is no tmpfs, because files there would count against the memory of the job that wrote them.
mount_empty_disk() {
    local disk=$STATE/disks/$1
    rm -rf --one-file-system "$disk"
    mkdir --mode=1777 "$disk"
    enter "$1" mount --bind -o nosuid,nodev "$disk" "$LOCAL_DISK"
}

# Programs tell by this whether another process ran under the same kernel, and so whether its locks can be seen.
mount_new_boot_id() {
    cat /proc/sys/kernel/random/uuid >"$STATE/run/$1.boot-id"
    enter "$1" mount --bind "$STATE/run/$1.boot-id" /proc/sys/kernel/random/boot_id
}

# Each host remembers a file's attributes and which names exist, and keeps its locks to itself, like an NFS client
# with local_lock=all. bindfs can pass locks on, but then some are never released, and waiting for one can hang.
mount_shared_folder() {
    local seconds
    seconds=$(<"$STATE/etc/cache-seconds")
    ((seconds)) || return 0
    (
        close_extra_descriptors
        exec_in_namespaces "$1" bindfs \
            -o "attr_timeout=$seconds,entry_timeout=$seconds,negative_timeout=$seconds" "$SHARED_FOLDER" "$SHARED_FOLDER"
    )
}

boot_host() {
    local host=$1
    in_background "$host-anchor" exec_anchor "$host"
    wait_until 20 anchor_is_asleep "$host" || die_with_log "$host-anchor" "$host did not start"
    enter "$host" hostname "$host"
    mount_empty_disk "$host"
    mount_name_files "$host"
    mount_new_boot_id "$host"
    mount_shared_folder "$host"
    if [[ $host != head ]]; then show_own_cgroups "$host" "$(pid_of "$host-anchor")"; fi
}

boot_hosts() {
    local node
    write_name_files
    echo "$CACHE_SECONDS" >"$STATE/etc/cache-seconds"
    boot_host head
    # The database starts while the nodes boot.
    start_database
    for node in "${NODES[@]}"; do boot_host "$node"; done
}

# Succeeds once there is nothing left to kill. A clean stop is pointless, because the state is deleted too.
kill_remaining_processes() {
    local pids node
    mapfile -t pids < <(pids_in_namespaces; pids_in_cgroups)
    ((${#pids[@]})) || return 0
    kill -KILL "${pids[@]}" 2>/dev/null
    for node in "${NODES[@]}"; do thaw_cgroup "$node"; done
    return 1
}

halt_hosts() {
    wait_until 30 kill_remaining_processes ||
        die "some processes will not end: $({ pids_in_namespaces; pids_in_cgroups; } | sort -un | xargs)"
}
