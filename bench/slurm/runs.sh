# shellcheck shell=bash
# Workflows that several benchmarks share, and a way to run one.

# Submits the flow.yaml in the current folder with these flags, waits, and prints its status as JSON.
run_job() {
    local job
    job=$(sbatch --parsable --dag flow.yaml "$@" 2>submission) || { cat submission >&2; return 1; }
    # Nothing polls while it runs: the nodes share this machine's cores.
    srun --quiet --dependency "afterany:$job" true
    weft status --watch "$job" >summary || { cat summary >&2; return 1; }
    weft status --json "$job"
}

# Leaves the history as it was, so that each run has the same earlier ones.
run_job_and_forget() {
    local state
    state=$(mktemp -d -p "$HOME")
    cp -R "${XDG_STATE_HOME:-$HOME/.local/state}/weft" "$state"
    XDG_STATE_HOME=$state run_job "$@"
}

# write_mixed SEED: three rounds of twelve computing tasks with log-normal lengths (sigma 1) and no estimates.
write_mixed() {
    awk -v seed="$1" 'BEGIN {
        srand(seed)
        printf "name: mixed-%d\ntasks:\n", seed
        for (round = 1; round <= 3; round++) {
            printf "  round%d:\n    foreach: {steps: [", round
            for (task = 1; task <= 12; task++)
                printf "%d, ", 5e6 * exp(sqrt(-2 * log(1 - rand())) * cos(6.2832 * rand()))
            print "]}\n    run: awk \"BEGIN { while (++i < $steps) sum += i }\""
            if (round > 1) printf "    after: round%d\n", round - 1
        }
    }' >flow.yaml
}
