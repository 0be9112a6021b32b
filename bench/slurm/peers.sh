# shellcheck shell=bash
# Two ways to run the flow.yaml in the current folder, and a clock around them.

through_weft() {
    sbatch --quiet --dag flow.yaml
}

# One job a task, as a user would script it. Slurm places them, and all files are on the shared disk.
through_dependencies() {
    local -A job_of
    local name script parents parent after
    while IFS= read -rd '' name && IFS= read -rd '' parents && IFS= read -rd '' script; do
        after=
        for parent in $parents; do after+=:${job_of[$parent]}; done
        job_of[$name]=$(sbatch --parsable --job-name "$name" --output /dev/null --kill-on-invalid-dep=yes \
            ${after:+"--dependency=afterok$after"} <<<"$script")
    done < <(weft check --tasks flow.yaml | jq --join-output '.task_list[] | (
        .name,
        (.after | join(" ")),
        ([ "#!/bin/bash", "set -eo pipefail", "export WEFT_LOCAL=$PWD/work",
           (.env | to_entries[] | "export \(.key)=\(.value | @sh)"),
           (.outputs | map(select(contains("/")) | sub("/[^/]*$"; "") | sub("^[$]WEFT_LOCAL"; "work"))
                     | unique[] | "mkdir -p \(@sh)"),
           .run ] | join("\n"))
    ) + "\u0000"')
}

# The seconds from the first submission until the queue is empty.
seconds_for() {
    local start=$EPOCHREALTIME
    "$1"
    while [[ -n $(squeue --noheader) ]]; do sleep 0.25; done
    jq -n "$EPOCHREALTIME - $start"
}

# compare WHAT UNIT WEFT PEER
compare() {
    printf '%-22s weft %8.2f %-2s   sbatch --dependency %8.2f %-2s   ratio %7.2f\n' "$1" "$3" "$2" "$4" "$2" "$(jq -n "$4 / $3")"
}
