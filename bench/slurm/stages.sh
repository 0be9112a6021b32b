# shellcheck shell=bash source-path=SCRIPTDIR
# CPU, GPU and CPU stages in two partitions, against one job that holds all nodes throughout. The tasks sleep, as
# the nodes share this machine's cores.
set -euo pipefail
source "$(dirname "$0")/runs.sh"

cat >flow.yaml <<'END'
defaults: {run: sleep 60, estimate: 1m}
tasks:
  prepare: {foreach: {i: 1..4}}
  train: {foreach: {i: 1..2}, after: prepare, gpus: 1, partition: gpu}
  evaluate: {foreach: {i: 1..4}, after: train}
END
echo "nodes: {'node[1-3]': {speed: 1, cores: 2}}" >site.yaml

# Prints what Slurm's accounting has for a run with these flags: its time from submission, and what its jobs held.
measure() {
    local job
    job=$(run_job --dag-platform site.yaml --dag-history off "$@" | jq --raw-output '[.job_id, .allocations[].job_id] | join(",")')
    sleep 5
    SLURM_TIME_FORMAT=%s sacct --noheader --allocations --parsable2 --jobs "$job" --format Submit,End,ElapsedRaw,AllocCPUS,AllocTRES |
        awk -F '|' 'NR == 1 { start = $1 } $2 > end { end = $2 } { cores += $3 * $4 }
                    match($5, /gres\/gpu=[0-9]+/) { gpus += $3 * substr($5, RSTART + 9, RLENGTH - 9) }
                    END { print end - start, cores, gpus }'
}

{
    measure
    measure --partition all --nodes 3 --exclusive --dag-give-back off
} | xargs | awk -v cores=$((10 * 60)) -v gpus=$((2 * 60)) '{
    printf "stages: elastic %d s, all nodes held %d s: %.2f times as long\n", $1, $4, $1 / $4
    printf "stages: held over used: elastic %.2f for cores and %.2f for GPUs; all nodes %.2f and %.2f\n",
        $2 / cores, $3 / gpus, $5 / cores, $6 / gpus
}'
