# shellcheck shell=bash
# What the record of results costs: a resume with nothing to do against make's, and dispatch against the last
# release without a record.
set -euo pipefail
# shellcheck source=bench/slurm/timing.sh
source "$(dirname "$0")/slurm/timing.sh"

before_record=761d562
source=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
peer=${WEFT_PEER:-$source/build/$before_record/build/bin/weft}
if [[ ! -x $peer ]]; then
    mkdir -p "$source/build/$before_record"
    git -C "$source" archive "$before_record" | tar -x -C "$source/build/$before_record"
    (cd "$source/build/$before_record" && cmake -S . -B build && cmake --build build --target weft --parallel "$(nproc)") >/dev/null
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_STATE_HOME=$scratch/state

# write_all COUNT: tasks that each write a small file.
write_all() {
    echo "tasks: {t: {foreach: {i: 1..$1}, run: echo \$i > out/\$i, outputs: [out/\$i]}}" >flow.yaml
    seq "$1" | awk '{ all = all " out/" $1; rules[NR] = "out/" $1 ":\n\techo " $1 " > $@" }
                    END { print "all:" all; for (rule = 1; rule <= NR; rule++) print rules[rule] }' >Makefile
}

# compare LABEL PEER: from the times in weft.times and peer.times.
compare() {
    local own theirs
    own=$(median weft.times) theirs=$(median peer.times)
    printf 'record, %s: %.2f s, against %.2f s for %s: %.2f times\n' "$1" "$own" "$theirs" "$2" "$(jq -n "$own / $theirs")"
    rm weft.times peer.times
}

# first_run PROGRAM: in a folder of its own, as removing files would slow the next run.
first_run() (
    cd "$(mktemp -d -p .)" && cp ../flow.yaml . && sync && seconds_for "$1" run flow.yaml --cores 2 --history off
)

write_all 10000
for _ in 1 2 3 4 5; do
    first_run weft >>weft.times
    first_run "$peer" >>peer.times
done
compare '10,000 tasks that each write a file' "$before_record"

write_all 100000
weft run flow.yaml --cores 2 --history off >output 2>&1
for _ in 1 2 3 4 5 6 7; do
    seconds_for weft run flow.yaml --resume >>weft.times
    grep -q 'nothing to do' output
    seconds_for make --no-builtin-rules >>peer.times
done
compare 'a resume of 100,000 finished tasks' 'make --no-builtin-rules'
