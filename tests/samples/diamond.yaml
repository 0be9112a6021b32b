defaults: &shared {run: x, constraint: a|b}
tasks:
  split: {estimate: 4s, outputs: {$WEFT_LOCAL/part1: 1kB, $WEFT_LOCAL/part2: 2kB}}
  left: {<<: *shared, estimate: 10.5, inputs: [$WEFT_LOCAL/part1], outputs: {$WEFT_LOCAL/fit/1: 30}}
  right: {estimate: 12s, after: split, inputs: [$WEFT_LOCAL/part2], outputs: {$WEFT_LOCAL/fit/2: 40}}
  merge: {estimate: 1s, inputs: [$WEFT_LOCAL/fit/*], cores: 2, memory: 1G, gpus: 1}
