# shellcheck shell=bash
# A parameter study at three sizes: pre, calculate and post for each row of a table that a task writes, and one task that
# gathers. It is written as three sweeps, and as a sub-workflow for each point. The peer is GNU make with as many jobs.
set -euo pipefail

LANES=128
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
export XDG_STATE_HOME=$work/state

design="design: {run: '(echo point; seq \$POINTS) > points.csv', outputs: [points.csv]}"
cat >sweeps.yaml <<END
tasks:
  $design
  pre: {foreach: &points {table: points.csv}, run: sleep 0, estimate: 1ms}
  calculate: {foreach: *points, after: pre.\$point, run: sleep 0.5, estimate: 0.5s, max_parallel: $LANES}
  post: {foreach: *points, after: calculate.\$point, run: sleep 0, estimate: 1ms}
  gather: {after: post, run: sleep 0}
END
cat >nested.yaml <<END
tasks:
  $design
  point: {foreach: {table: points.csv}, workflow: point.yaml, max_parallel: $LANES}
  gather: {after: point, run: sleep 0}
END
cat >point.yaml <<'END'
tasks:
  pre: {run: sleep 0, estimate: 1ms}
  calculate: {after: pre, run: sleep 0.5, estimate: 0.5s}
  post: {after: calculate, run: sleep 0, estimate: 1ms}
END
cat >Makefile <<'END'
gather: $(addsuffix .post,$(shell seq $(POINTS))); sleep 0
%.pre:; sleep 0
%.calculate: %.pre; sleep 0.5
%.post: %.calculate; sleep 0
END

for POINTS in 2500 5000 10000; do
    export POINTS
    /usr/bin/time -o peer -f %e make --silent --no-builtin-rules --jobs "$LANES"
    for form in sweeps nested; do
        rm -f points.csv
        /usr/bin/time -o own -f '%e %M' weft run "$form.yaml" --history off --agents 2 --cores 72 >/dev/null 2>&1
        read -r seconds kilobytes <own
        at_once=$(weft status --json | jq '[.tasks[] | select(.name | contains("calculate")) | [.start, 1], [.end, -1]]
                                           | sort | [foreach .[] as [$time, $change] (0; . + $change)] | max')
        echo "$POINTS points as $form: $seconds s, $(jq -n "$seconds / $(<peer) * 100 | round / 100") of make's time," \
            "$((kilobytes / 1024)) MiB, at most $at_once at once"
    done
done
