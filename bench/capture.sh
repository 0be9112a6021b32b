# shellcheck shell=bash
# What a captured sbatch takes, as the jobs pile up. Its peer is weft --version, which only starts the program.
set -euo pipefail
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
export XDG_STATE_HOME=$PWD/state COUNT=${WEFT_BENCH_JOBS-100000}

cat >pipeline.sh <<'END'
#!/bin/bash
each() { jq -n "($EPOCHREALTIME - $start) * 1000 / $1"; }
start=$EPOCHREALTIME
for _ in {1..500}; do "$WEFT_PROGRAM" --version >/dev/null; done
peer=$(each 500)
gate=$(sbatch --parsable --hold --wrap true)
for part in {1..5}; do
    start=$EPOCHREALTIME
    for ((job = 0; job < COUNT / 5; job++)); do sbatch --quiet -d "afterok:$gate" --wrap "echo $part $job"; done
    time=$(each $((COUNT / 5)))
    printf 'up to job %6d   sbatch %5.2f ms   weft --version %5.2f ms   ratio %4.2f\n' $((part * COUNT / 5)) "$time" "$peer" "$(jq -n "$time / $peer")"
done >figures
scancel --me
END
weft run pipeline.sh >/dev/null 2>&1
cat figures
