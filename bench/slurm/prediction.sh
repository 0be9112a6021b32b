# shellcheck shell=bash source-path=SCRIPTDIR
# Actual against predicted makespans, in five runs that each know of one earlier run.
set -euo pipefail
source "$(dirname "$0")/runs.sh"

cp -R examples/mosaic mosaic
mkdir mixed shuffle
(cd mixed && write_mixed 1)
cp bench/shuffle.yaml shuffle/flow.yaml

for shape in shuffle mixed mosaic; do
    (
        cd "$shape"
        run_job --nodes 3 >/dev/null
        for _ in 1 2 3 4 5; do run_job_and_forget --job-name "$shape"; done
    ) | tee -a runs.json | jq --slurp --raw-output --arg shape "$shape" '
        def rounded: . * 10 | round / 10;
        "prediction, \($shape): runs of \(map(.makespan) | sort | .[2] | rounded) s"
        + " that move \(map(.transferred_bytes) | sort | .[2] / 1e6 | round) MB;"
        + " % off \(map((.makespan / .predicted_makespan - 1) * 100 | rounded));"
        + " the slowest took \(map(.makespan) | (max / min - 1) * 100 | rounded) % longer than the fastest"'
done
jq --slurp --raw-output '
    "prediction: \(map(.makespan / .predicted_makespan - 1 | fabs) | sort | .[length / 2 | floor] * 1000 | round / 10)"
    + " % off in the median; \(map(select(.makespan >= .predicted_range.p10 and .makespan <= .predicted_range.p90))
                                | length) of \(length) within their range"' runs.json
