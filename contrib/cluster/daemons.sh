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

# Slurm's own clients retry for seconds, which would delay both success and failure.
controller_listens() {
    require_alive slurmctld
    [[ -n $(run_on head ss --no-header --listening --tcp --numeric) ]]
}

start_controller() {
    mkdir -p "$STATE/spool/head"
    start_daemon slurmctld head slurmctld -D
    wait_until 20 controller_listens || die_with_log slurmctld "slurmctld does not answer"
}

# This compares the state itself, because `sinfo --states=idle` also lists nodes that have not registered yet.
node_is_idle() {
    require_alive slurmctld
    require_alive "slurmd-$1"
    [[ $(run_on head sinfo --noheader --partition=main "--nodes=$1" --format=%T 2>/dev/null) == idle ]]
}

start_nodes() {
    local node
    for node in "${NODES[@]}"; do
        mkdir "$STATE/spool/$node"
        start_daemon "slurmd-$node" "$node" slurmd -D -N "$node"
    done
    for node in "${NODES[@]}"; do
        wait_until 30 node_is_idle "$node" || die_with_log "slurmd-$node" "$node did not become idle"
    done
}

start_daemons() {
    start_munge
    start_controller
    start_nodes
}
