# shellcheck shell=bash source-path=SCRIPTDIR
# The fastest node's quota drops to a quarter, a third of the way through. bench/run sets each quota=PERCENT.
set -euo pipefail
source "$(dirname "$0")/runs.sh"

write_mixed 1
undisturbed=$(run_job --nodes 3 | jq .makespan)
printf 'slowdown: undisturbed    %6.1f s\n' "$undisturbed"
for replan in on off; do
    run_job_and_forget --dag-replan "$replan" --dag-run-dir "run-$replan" >status.json &
    until grep -qs 'planned with' "run-$replan/logs/coordinator.log"; do sleep 0.1; done
    sleep "$(jq -n "$undisturbed / 3")"
    echo quota=20
    wait $!
    echo quota=80
    printf 'slowdown: --replan %-3s   %6.1f s\n' "$replan" "$(jq .makespan status.json)"
done
