# shellcheck shell=bash source-path=SCRIPTDIR
# One local file from node1 to another node: its rate against the link's, and both agents' peak memory.
set -euo pipefail
source "$(dirname "$0")/runs.sh"

cat >flow.yaml <<'END'
tasks:
  write: {run: head -c $SIZE /dev/zero > "$WEFT_LOCAL/f", outputs: [$WEFT_LOCAL/f], constraint: fast}
  receiver: {run: grep VmHWM /proc/$PPID/status, inputs: [$WEFT_LOCAL/f], constraint: old}
  sender: {run: grep VmHWM /proc/$PPID/status, after: receiver, constraint: fast}
END

link=$(awk 'NR == 1 { print $4 / 8e6 }' "$WEFT_TEST_CLUSTER/facts")
for trial in node2:100MB node2:5GB node3:500MB; do
    SIZE=${trial#*:} run_job --nodelist "node1,${trial%:*}" --dag-history off >status.json
    # From the writer's end to the reader's start, so it includes every delay.
    rate=$(jq '.transferred_bytes / 1e6 / (.tasks[1].start - .tasks[0].end)' status.json)
    printf 'transfer, %5s to %s: %.1f MB/s, %.1f %% of the link; peak memory %d kB sending, %d kB receiving\n' \
        "${trial#*:}" "${trial%:*}" "$rate" "$(jq -n "$rate / $link * 100")" \
        "$(weft logs sender | tr -cd 0-9)" "$(weft logs receiver | tr -cd 0-9)"
done
