# shellcheck shell=bash
# Nodes on paper: slurm.conf lists them, and slurmctld plans with them, but no slurmd runs their jobs.

paper_names() {
    printf 'paper[0001-%04d]' "$PAPER_NODES"
}

# Their addresses are closed ports of the head, so that whatever is sent to them fails at once.
paper_settings() {
    local -A node_state=([down]=DOWN [cloud]=CLOUD [idle]=FUTURE)
    ((PAPER_NODES)) || return 0
    echo "NodeName=$(paper_names) NodeAddr=${ADDRESS[head]} Port=[20001-$((20000 + PAPER_NODES))]" \
        "Sockets=1 CoresPerSocket=2 ThreadsPerCore=$THREADS RealMemory=4096 State=${node_state[$PAPER_AS]}"
    case $PAPER_AS in
        cloud)
            printf '%s\n' "ResumeProgram=$STATE/lib/resume" "SuspendProgram=$STATE/lib/suspend" \
                SuspendTime=600 ResumeTimeout=600 "SuspendExcNodes=node[1-3]"
            # Before 23.02, Slurm's commands hide cloud nodes that are powered down unless this is set.
            if (($(slurm_release) < 2302)); then echo PrivateData=cloud; fi
            ;;
        idle) echo SlurmdTimeout=0 ;;
    esac
}

install_power_programs() {
    install "$CONTRIB/cluster/power-log" "$STATE/lib/resume"
    install "$CONTRIB/cluster/power-log" "$STATE/lib/suspend"
    : >"$STATE/log/power.log"
}

# With SlurmdTimeout=0, nothing but a job or a reconfigure makes slurmctld find out that they do not answer.
has_idle_paper_nodes() {
    grep -q '^NodeName=paper.* State=FUTURE' "$STATE/etc/slurm.conf"
}

# A resume would mark them as not responding, and Slurm lets only a node that is down become idle without one.
make_paper_nodes_idle() {
    local nodes
    has_idle_paper_nodes || return 0
    nodes=$(grep -o '^NodeName=paper[^ ]*' "$STATE/etc/slurm.conf")
    run_on head scontrol update "$nodes" State=DOWN Reason=paper
    run_on head scontrol update "$nodes" State=IDLE
}
