# shellcheck shell=bash
# What the plugins add to an ordinary sbatch. Test clusters with and without them are called alternately, because
# the machine's own speed drifts by more than that. A second cluster without them shows the noise.
set -euo pipefail

cluster=$(dirname "$0")/../contrib/test-cluster
CALLS=2000
declare -A PLUGINS=([with]=both [without]=none [control]=none)
declare -A asks answers

on() {
    WEFT_CLUSTER_NAME=weft-bench-$1 "$cluster" "${@:2}"
}

work=$(mktemp -d)
trap 'for name in "${!PLUGINS[@]}"; do on "$name" down; done; rm -r "$work"' EXIT
for name in "${!PLUGINS[@]}"; do
    on "$name" up --plugins "${PLUGINS[$name]}" >/dev/null
    mkfifo "$work/$name.in" "$work/$name.out"
    # shellcheck disable=SC2016  # The inner shell expands them.
    on "$name" shell bash -ec '
        cd
        while read -r _; do
            start=${EPOCHREALTIME/./}
            sbatch --quiet --hold --wrap true
            echo $((${EPOCHREALTIME/./} - start))
        done' <"$work/$name.in" >"$work/$name.out" &
    exec {ask}>"$work/$name.in" {answer}<"$work/$name.out"
    asks[$name]=$ask
    answers[$name]=$answer
done

for ((call = 0; call < CALLS; call++)); do
    for name in $(shuf --echo "${!PLUGINS[@]}"); do
        echo >&"${asks[$name]}"
        read -r microseconds <&"${answers[$name]}"
        echo "$microseconds" >>"$work/$name"
    done
done

for ask in "${asks[@]}"; do exec {ask}>&-; done
wait

jq -nr --slurpfile with "$work/with" --slurpfile without "$work/without" --slurpfile control "$work/control" '
    def median: sort | .[length / 2 | floor];
    def percent_more: (median / ($without | median) - 1) * 1000 | round / 10;
    "sbatch takes \($without | median) µs without the plugins and \($with | median) µs with them:"
    + " \($with | percent_more) % more; the control, \($control | percent_more) %"'
