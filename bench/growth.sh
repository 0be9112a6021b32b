# shellcheck shell=bash
# Every command on workflows of one size and of ten times that. Each figure is the ratio of the two processor times, so a
# command that is linear gives about 10, or less if its start-up counts.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
export XDG_STATE_HOME=$work/state

patterns() {
    mkdir raw
    seq -f 'raw/s%g_R1.fq' "$1" | xargs touch
    echo "tasks: {a: {foreach: {i: 1..$1}, run: 'true', inputs: ['raw/s\${i}_R*.fq']}}"
}

sweeps() {
    echo "tasks: {a: {foreach: {i: 1..$1}, run: 'true'}, b: {foreach: {i: 1..$1}, run: 'true', after: a}}"
}

members() {
    echo "tasks: {x: {run: 'true'}, y: {run: 'true', after: x}}" >part.yaml
    echo "tasks: {s: {foreach: {i: 1..$1}, workflow: part.yaml}}"
}

loop() {
    echo "tasks: {x: {run: 'true'}, y: {run: 'true', after: x}}" >part.yaml
    echo "tasks: {s: {workflow: part.yaml, repeat: {until: 'test \$WEFT_ITERATION = $1', max: $1}}}"
}

nested() {
    echo "tasks: {a: {run: 'true'}}" >inner.yaml
    cat >part.yaml <<'END'
tasks:
  split: {run: mkdir -p in; touch in/a $WEFT_LOCAL/x, outputs: [in, $WEFT_LOCAL/x]}
  each: {foreach: {f: {glob: in/*}}, run: cp $f $f_stem.out, outputs: [$f_stem.out]}
  inner: {workflow: inner.yaml, inputs: [a.out]}
END
    echo "tasks: {s: {workflow: part.yaml, outputs: [\$WEFT_LOCAL/x], repeat: {until: 'test \$WEFT_ITERATION = $1', max: $1}}}"
}

commands=('check flow.yaml' 'plan flow.yaml --algorithm heft' 'simulate flow.yaml --algorithm heft' 'graph flow.yaml'
    'run flow.yaml --cores 2 --algorithm heft' status 'status --json' 'report -o report.html' history
    'run flow.yaml --resume' clean)

# measure SHAPE SIZE: writes each command's processor seconds and peak kilobytes to a file named after both.
measure() (
    mkdir "$work/$1-$2"
    cd "$work/$1-$2"
    "$1" "$2" >flow.yaml
    for command in "${commands[@]}"; do
        read -ra words <<<"$command"
        TIMEFORMAT='%3U %3S'
        seconds=$({ time /usr/bin/time -f %M -o memory weft "${words[@]}" &>log; } 2>&1) || { cat log >&2; exit 1; }
        echo "$seconds $(<memory)"
    done >"../$1-$2.txt"
)

for case in 'patterns 500' 'sweeps 700' 'members 500' 'loop 50' 'nested 30'; do
    read -r shape size <<<"$case"
    measure "$shape" "$size"
    measure "$shape" "$((size * 10))"
    echo "$shape, $size and $((size * 10)):"
    paste <(printf '%s\n' "${commands[@]}") "$work/$shape-$size.txt" "$work/$shape-$((size * 10)).txt" | awk -F '\t' '{
        split($2, small, " "); split($3, large, " ")
        printf "  %-42s %6.2f s  time x%-5.1f memory x%.1f\n", $1, large[1] + large[2],
            (large[1] + large[2]) / (small[1] + small[2] + 0.0005), large[3] / small[3]
    }'
done
