# Finds x with atan(x) = 0.5 from several starts. Newton's method is quick but diverges from far away,
# and bisection then takes its place.
name: fallback
tasks:
  newton:
    foreach: &starts {start: [0, 1, 3, 10]}
    run: awk -v x="$start" -f newton.awk > roots/$start
    temp: [roots/$start]
  bisect:
    foreach: *starts
    after_failed: newton.$start
    recovers: true
    run: awk -v reach="$start" -f bisect.awk > roots/$start
    temp: [roots/$start]
  collect:
    run: grep . roots/* > roots.txt
    inputs: [roots/*]
    outputs: [roots.txt]
  warn:
    after: collect
    when: grep -q bisection roots.txt
    run: echo "$(grep -c bisection roots.txt) starts were too far for Newton's method"
