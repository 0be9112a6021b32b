# Try: weft run flow.yaml, or sbatch --dag flow.yaml
resume: true    # a run does only what is missing or has changed

params:
  top: 3        # change it with --set top=5

tasks:
  count:
    foreach: {table: samples.csv}    # one task for each row
    inputs: {text: $file}
    outputs: {counts: counts/$sample.txt}
    run: tr -s ' ' '\n' < "$text" | sort | uniq -c > "$counts"
    estimate: 1s

  rank:
    inputs: {counts: counts/*.txt}   # a pattern gives an array
    outputs: {ranking: ranking.txt}
    run: |
      awk '{n[$2] += $1} END {for (word in n) print n[word], word}' "${counts[@]}" |
        sort -k1,1nr -k2 | sed -n "1,${top}p" > "$ranking"
    estimate: 1s
