# shellcheck shell=bash
# Many real agents, the coordinator's cost by task, and a very large simulation.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_STATE_HOME=$scratch

# write_stages MEMBERS ESTIMATE SIZE: two sweeps, in which each second task reads a local file of a first.
write_stages() {
    cat >flow.yaml <<END
defaults: {foreach: {i: 1..$1}, estimate: $2}
tasks:
  write: {run: echo \$i > \$WEFT_LOCAL/\$i, outputs: {\$WEFT_LOCAL/\$i: $3}}
  read: {run: grep -qx \$i \$WEFT_LOCAL/\$i, inputs: [\$WEFT_LOCAL/\$i]}
END
}

write_stages 2000 10ms 5
command time --format '%e' --output usage weft run flow.yaml --agents 200 --cores 1 >output 2>&1
weft status --json | jq --raw-output --rawfile seconds usage '
    "scale, \(.nodes | length) agents: \(.tasks | length) tasks \(.state) on \([.tasks[].node] | unique | length) nodes"
    + " with \(.transfers) transfers, in \($seconds | tonumber) s in all"'

cat >flow.yaml <<'END'
tasks:
  first: {run: &note 'cat /proc/$COORDINATOR/stat >> stats; grep VmHWM /proc/$COORDINATOR/status'}
  empty: {run: "true", foreach: {i: 1..50000}, after: first}
  last: {run: *note, after: empty}
END
(export COORDINATOR=$BASHPID && exec weft run flow.yaml --agents 8 --cores 1 --history off) >output 2>&1
awk -v tick="$(getconf CLK_TCK)" -v kb="$(weft logs last | tr -cd 0-9)" -v bytes="$(stat -c %s "$(weft status --json | jq -r .run_dir)/journal")" '
    { used = ($14 + $15) / tick - used }
    END { printf "scale, coordinator: %.0f us of CPU, %.1f kB of memory and %.0f bytes of journal a task\n",
                 used / 50000 * 1e6, kb / 50000, bytes / 50000 }' stats

write_stages 500000 60s 10MB
echo 'nodes: {"a[1-500]": {cores: 8}, "b[1-500]": {cores: 8, speed: 2}}' >nodes.yaml
command time --format 'scale, 1,000 nodes and a million tasks: simulated in %e s and %M kB' \
    weft simulate flow.yaml --platform nodes.yaml --noise 0.5 --history off | tail -n 8
