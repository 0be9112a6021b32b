# Heavy on data: six writers each cut 120 MB into three parts, and each of three readers takes a part from all.
name: shuffle
tasks:
  write:
    foreach: {i: 1..6}
    run: for part in 1 2 3; do head -c 40MB /dev/zero > "$WEFT_LOCAL/$part/$i"; done
    outputs: [$WEFT_LOCAL/1/$i, $WEFT_LOCAL/2/$i, $WEFT_LOCAL/3/$i]
  read:
    foreach: {part: 1..3}
    run: cat "$WEFT_LOCAL/$part"/* | gzip | cksum > sums/$part
    inputs: [$WEFT_LOCAL/$part/*]
    outputs: [sums/$part]
