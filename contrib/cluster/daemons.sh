# shellcheck shell=bash
# munged and slurmctld on the head, and a slurmd on each node.

# start_daemon NAME HOST COMMAND...
start_daemon() {
    in_background "$1" exec_on "$2" "${DETACHED[@]}" "${@:3}"
}

require_alive() {
    kill -0 "$(pid_of "$1")" 2>/dev/null || die_with_log "$1" "$1 has exited"
}

munge_answers() {
    require_alive munged
    [[ -S $MUNGE_SOCKET ]] && run_on head munge --no-input "--socket=$MUNGE_SOCKET" &>/dev/null
}

# One munged serves all hosts, since they share the file system that holds its socket.
start_munge() {
    local key=$STATE/etc/munge.key
    (umask 077 && head -c 128 /dev/urandom >"$key")
    start_daemon munged head munged --foreground "--key-file=$key" "--socket=$MUNGE_SOCKET" \
        "--pid-file=$STATE/spool/munged.pid" "--seed-file=$STATE/spool/munged.seed"
    wait_until 10 munge_answers || die_with_log munged "munged does not answer"
}

# listens DAEMON PORT. Slurm's own clients retry for seconds, which would delay both success and failure.
listens() {
    require_alive "$1"
    [[ -n $(run_on head ss --no-header --listening --tcp --numeric "sport = $2") ]]
}

start_controller() {
    mkdir -p "$STATE/spool/head"
    start_daemon slurmctld head slurmctld -D
    wait_until 60 listens slurmctld 6817 || die_with_log slurmctld "slurmctld does not answer"
}

# start_slurmd NODE [FLAG...]
start_slurmd() {
    mkdir -p "$STATE/spool/$1"
    start_daemon "slurmd-$1" "$1" slurmd -D -f "$STATE/etc/slurmd.conf" -N "$@"
}

powered_nodes() {
    local node
    for node in "${NODES[@]}"; do
        if is_running "$node-anchor" "$node"; then echo "$node"; fi
    done
}

start_nodes() {
    local node
    for node in $(powered_nodes); do start_slurmd "$node"; done
}

# A restarted slurmctld remembers a node's state, but not when its slurmd started.
has_registered() {
    require_alive slurmctld
    require_alive "slurmd-$1"
    [[ $(run_on head scontrol show node "$1" 2>/dev/null) =~ SlurmdStartTime=[0-9] ]]
}

await_nodes() {
    local node
    for node in $(powered_nodes); do
        wait_until 60 has_registered "$node" || die_with_log "slurmd-$node" "$node did not register"
    done
    make_paper_nodes_idle
}

slurm_is_running() {
    local node
    for node in $(powered_nodes); do is_running "slurmd-$node" "$node" || return; done
    is_running slurmctld head
}

has_stopped() {
    ! is_running "$@"
}

# stop_daemon SIGNAL NAME HOST
stop_daemon() {
    if is_running "${@:2}"; then kill "-$1" "$(pid_of "$2")"; fi
    wait_until 30 has_stopped "${@:2}" || die "$2 will not end"
}

restart_controller() {
    stop_daemon TERM slurmctld head
    start_controller
}

# A slurmd has nothing to save, and its jobs outlive it.
restart_slurm() {
    local node
    for node in "${NODES[@]}"; do stop_daemon KILL "slurmd-$node" "$node"; done
    restart_controller
    start_nodes
    await_nodes
}

start_daemons() {
    start_munge
    start_accounting
    start_controller
    start_nodes
    await_nodes
}
