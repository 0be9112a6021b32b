# Heat in a square plate with one hot edge. `relax` turns until the temperatures stop changing.
name: solver
defaults:
  env: {SIZE: 31}
tasks:
  start:
    run: ': > plate.txt'
    outputs: [plate.txt]
  relax:
    run: |
      awk -v size="$SIZE" -v sweeps=100 -f relax.awk plate.txt > plate.new
      mv plate.new plate.txt
      echo "turn $WEFT_ITERATION: $(tail -n 1 plate.txt)"
    repeat:
      until: tail -n 1 plate.txt | awk '{exit $2 > 1e-6}'
      max: 100
    updates: [plate.txt]
    estimate: 50ms
  centre:
    run: awk -v middle=$((SIZE / 2 + 1)) 'NR == middle {printf "%.2f\n", $middle}' plate.txt > centre.txt
    inputs: [plate.txt]
    outputs: [centre.txt]
