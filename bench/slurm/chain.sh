# shellcheck shell=bash source-path=SCRIPTDIR
# A chain of tasks that do nothing but note the time. A hop is the mean gap between their notes.
set -euo pipefail
source "$(dirname "$0")/peers.sh"

LENGTH=20

write_chain() {
    # shellcheck disable=SC2016  # The task expands it.
    echo 'defaults: {run: echo $EPOCHREALTIME >> times, estimate: 1ms}'
    echo 'tasks:'
    echo '  t1: {}'
    for ((task = 2; task <= LENGTH; task++)); do echo "  t$task: {after: t$((task - 1))}"; done
}

hop_milliseconds() {
    jq --slurp --exit-status "select(length == $LENGTH) | (last - first) / (length - 1) * 1000" "$1/times"
}

mkdir chain-weft chain-peer
write_chain | tee chain-weft/flow.yaml >chain-peer/flow.yaml
weft_seconds=$(cd chain-weft && seconds_for through_weft)
peer_seconds=$(cd chain-peer && seconds_for through_dependencies)
weft_hop=$(hop_milliseconds chain-weft)
peer_hop=$(hop_milliseconds chain-peer)

compare "chain of $LENGTH, a hop" ms "$weft_hop" "$peer_hop"
compare "chain of $LENGTH, in all" s "$weft_seconds" "$peer_seconds"
