# shellcheck shell=bash
# The `set`, `policy` and `reset` commands, which change a running cluster as its admin would.

# The command line sets these.
NEW_SETTINGS=()
POLICY_FILE=

# What `reset` puts back.
ORIGINALS=(slurm.conf cgroup.conf gres.conf plugstack.conf job_submit.lua firewall)

keep_originals() {
    mkdir "$STATE/original"
    cp "${ORIGINALS[@]/#/$STATE/etc/}" "$STATE/original"
}

# merge_settings FILE SETTING...: prints the file with these settings.
merge_settings() {
    SETTINGS=$(printf '%s\n' "${@:2}") awk -f "$CONTRIB/cluster/merge_settings.awk" "$1"
}

file_of_setting() {
    if [[ ${1,,} =~ ^(constrain|allowed|max(ram|swap)percent|minramspace|memoryswappiness) ]]; then
        echo cgroup.conf
    else
        echo slurm.conf
    fi
}

# Each real node has a line of its own, so a setting for several of them becomes several settings.
for_each_node() {
    if [[ $1 =~ ^NodeName=(node[^ ]*)(.*) ]]; then
        local rest=${BASH_REMATCH[2]} node
        for node in $(run_on head scontrol show hostnames "${BASH_REMATCH[1]}"); do echo "NodeName=$node$rest"; done
    else
        echo "$1"
    fi
}

change_setting() {
    local file
    file=$STATE/etc/$(file_of_setting "$1")
    merge_settings "$file" "$(for_each_node "$1")" >"$file.new"
    mv "$file.new" "$file"
}

# Prints the settings that the running daemons have, or would have if they restarted now.
daemon_settings() {
    cat "$STATE"/etc/{slurm,cgroup,gres,plugstack}.conf
}

# Leaves out what a reconfigure applies in every release of Slurm.
settings_that_need_a_restart() {
    grep -Eiv '^(PartitionName|PrivateData|JobSubmitPlugins|EnforcePartLimits|SchedulerParameters|(Def|Max)MemPer\w*)=|^$' "$1"
}

apply_settings() {
    local running=$STATE/run/settings before=$STATE/run/settings.before
    mv "$running" "$before"
    daemon_settings >"$running"
    write_slurmd_conf >"$STATE/etc/slurmd.conf"
    if ! slurm_is_running || ! cmp -s <(settings_that_need_a_restart "$before") <(settings_that_need_a_restart "$running"); then
        restart_slurm
    elif ! cmp -s "$before" "$running"; then
        if has_idle_paper_nodes; then restart_slurm; else run_on head scontrol reconfigure; fi
    fi
}

undo_settings() {
    cp "$STATE"/run/undo/* "$STATE/etc"
    apply_settings
    die "Slurm did not take these settings, so they are undone"
}

cluster_set() {
    local setting
    require_up
    mkdir -p "$STATE/run/undo"
    cp "$STATE"/etc/{slurm,cgroup}.conf "$STATE/run/undo"
    trap undo_settings EXIT
    for setting in "${NEW_SETTINGS[@]}"; do change_setting "$setting"; done
    apply_settings
    trap - EXIT
    if [[ ${NEW_SETTINGS[*],,} == *srunportrange=* ]]; then reapply_firewall; fi
}

# slurmctld reads the script again only if its time, in whole seconds, is later than before.
install_policy() {
    local script=$STATE/etc/job_submit.lua before
    before=$(stat --format=%Y "$script")
    cat -- "$1" >"$script.new"
    touch "--date=@$((before < EPOCHSECONDS ? EPOCHSECONDS + 1 : before + 1))" "$script.new"
    mv "$script.new" "$script"
}

cluster_policy() {
    require_up
    install_policy "$POLICY_FILE"
}

queue_is_empty() {
    local jobs
    mapfile -t jobs < <(run_on head squeue --all --noheader --format=%F)
    ((${#jobs[@]})) || return 0
    run_on head scancel --quiet "${jobs[@]}"
    return 1
}

empty_queue() {
    wait_until 90 queue_is_empty || die "some jobs will not end: $(run_on head squeue --all)"
}

delete_reservations() {
    local name
    for name in $(run_on head scontrol --oneliner show reservations | sed -n 's/^ReservationName=\([^ ]*\).*/\1/p'); do
        run_on head scontrol delete "ReservationName=$name"
    done
}

# nodes_that_are STATE[,STATE...]
nodes_that_are() {
    run_on head sinfo --all --noheader "--nodes=$(powered_nodes | paste -sd,)" "--states=$1" --format=%N
}

nodes_respond() {
    [[ -z $(nodes_that_are no_respond) ]]
}

resume_nodes() {
    local nodes
    nodes=$(nodes_that_are down,drain)
    [[ -n $nodes ]] || return 0
    run_on head scontrol update "NodeName=$nodes" State=RESUME
    wait_until 60 nodes_respond || die "$nodes did not come back"
}

is_original() {
    cmp -s "$STATE/original/$1" "$STATE/etc/$1"
}

cluster_reset() {
    local ports_are_original=true
    require_up
    if is_running slurmctld head; then empty_queue; fi
    is_original firewall && is_original slurm.conf || ports_are_original=false
    is_original job_submit.lua || install_policy "$STATE/original/job_submit.lua"
    cp "$STATE"/original/{*.conf,firewall} "$STATE/etc"
    rm -f "$STATE"/etc/{weft.conf,weft-platform.yaml}
    $ports_are_original || reapply_firewall
    apply_settings
    clear_limits
    delete_reservations
    resume_nodes
}
