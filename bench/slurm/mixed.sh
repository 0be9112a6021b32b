# shellcheck shell=bash source-path=SCRIPTDIR
# Tasks of mixed lengths after one earlier run, against fifo.
set -euo pipefail
source "$(dirname "$0")/runs.sh"

for seed in 1 2 3; do
    write_mixed "$seed"
    run_job --nodes 3 >/dev/null
    run_job_and_forget
    run_job_and_forget --dag-algorithm fifo
done | jq --slurp --raw-output '
    def rounded: . * 100 | round / 100;
    [range(0; length; 2) as $at | {weft: .[$at].makespan, fifo: .[$at + 1].makespan}]
    | (.[] | "mixed: weft \(.weft | rounded) s, fifo \(.fifo | rounded) s"),
      "mixed: \(map(.fifo / .weft | log) | add / length | exp | rounded) times as fast, by geometric mean"'
