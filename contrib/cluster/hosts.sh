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

# exec_on HOST [VARIABLE=VALUE...] COMMAND...: replaces this shell, and drops its environment.
exec_on() {
    local host=$1
    if [[ $host != head ]]; then join_quota "$host"; fi
    exec nsenter --target "$(pid_of "$host-anchor")" --net --uts --mount \
        env -i "PATH=$CLUSTER_PATH" "SLURM_CONF=$STATE/etc/slurm.conf" "${@:2}"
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
    exec env -i "PATH=$CLUSTER_PATH" "${DETACHED[@]}" nsenter "--net=$(namespace_file "$1")" \
        unshare --uts --mount --propagation slave sleep infinity
}

# Until it sleeps, the anchor may still share the machine's own mounts and host name.
anchor_is_asleep() {
    grep -qsx sleep "/proc/$(pid_of "$1-anchor")/comm"
}

write_name_files() {
    local host
    {
        echo "127.0.0.1 localhost"
        for host in "${HOSTS[@]}"; do echo "${ADDRESS[$host]} $host"; done
    } >"$STATE/etc/hosts"
    printf '%s: files\n' passwd group shadow hosts networks protocols services >"$STATE/etc/nsswitch.conf"
}

mount_private_files() {
    local host=$1 file
    for file in hosts nsswitch.conf passwd group; do
        if [[ -e /etc/$file ]]; then run_on "$host" mount --bind "$STATE/etc/$file" "/etc/$file"; fi
    done
    # nscd would answer from the machine's files instead.
    if [[ -d /run/nscd ]]; then run_on "$host" mount -t tmpfs no-nscd /run/nscd; fi
}

boot_host() {
    local host=$1
    in_background "$host-anchor" exec_anchor "$host"
    wait_until 5 anchor_is_asleep "$host" || die_with_log "$host-anchor" "$host did not start"
    run_on "$host" hostname "$host"
    run_on "$host" mount -t tmpfs -o mode=1777,nosuid,nodev "$host-disk" "$LOCAL_DISK"
    mount_private_files "$host"
}

boot_hosts() {
    local host
    write_name_files
    for host in "${HOSTS[@]}"; do boot_host "$host"; done
}

# Succeeds once there is nothing left to kill. A clean stop is pointless, because the state is deleted too.
kill_remaining_processes() {
    local pids
    mapfile -t pids < <(pids_in_namespaces; pids_in_cgroups)
    ((${#pids[@]})) || return 0
    kill -KILL "${pids[@]}" 2>/dev/null
    return 1
}

halt_hosts() {
    wait_until 30 kill_remaining_processes ||
        die "some processes will not end: $({ pids_in_namespaces; pids_in_cgroups; } | sort -un | xargs)"
}
