# shellcheck shell=bash
# The probe against what the cluster was set to. Speeds are compared as shares of the total, since speed 1
# is not this machine's core.
set -euo pipefail

REPEATS=10

# shellcheck disable=SC2016  # The inner shell expands them.
salloc --quiet --nodes 3 --exclusive --mem 0 bash -ec '
    for _ in $(seq "$1"); do
        start=$EPOCHREALTIME
        platform=$(weft probe --json)
        jq ".seconds = $EPOCHREALTIME - $start" <<<"$platform"
    done' - "$REPEATS" |
    jq --slurp --raw-output --rawfile facts "$WEFT_TEST_CLUSTER/facts" '
        def shares: add as $total | map(. / $total);
        def percent_off(wanted): (. / wanted - 1 | fabs) * 100;
        def summary: sort | "median \(.[length / 2 | floor] * 100 | round / 100), worst \(last * 100 | round / 100)";
        ($facts | split("\n") | map(split(" ") | select(length > 0))) as $nodes
        | ($nodes | map(.[1] | tonumber) | shares) as $quotas
        | ($nodes[0][3] | tonumber / 8e6) as $rate
        | "probe, seconds         \(map(.seconds) | summary)",
          "probe, speed % off     \(map([.nodes[].speed] | [shares, $quotas] | transpose
                                        | map(.[1] as $quota | .[0] | percent_off($quota)) | max) | summary)",
          "probe, bandwidth % off \(map([.network, .links[]?] | map(.bandwidth | rtrimstr("MB/s") | tonumber
                                        | percent_off($rate)) | max) | summary)"'
