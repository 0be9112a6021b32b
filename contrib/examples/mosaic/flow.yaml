# A sky mosaic from 16 overlapping tiles, made with Montage.
# No order is given: a task waits for whichever tasks write its inputs.
# Files under $WEFT_LOCAL stay on the nodes' own disks, and weft brings each to its readers.
# The estimates are for a node of speed 1, and serve until weft has seen a run.
name: mosaic

tasks:
  sky:                                # invent the stars and clouds
    run: awk -v stars="$WEFT_LOCAL/stars.tbl" -v clouds="$WEFT_LOCAL/clouds.tbl" -f sky.awk
    env: {LC_ALL: C}
    inputs: [sky.awk]
    outputs: [$WEFT_LOCAL/stars.tbl, $WEFT_LOCAL/clouds.tbl]
    estimate: 30ms

  observe:                            # 16 tasks, observe.1.1 to observe.4.4
    foreach: {row: 1..4, col: 1..4}
    run: ./observe.sh $row $col
    inputs: [observe.sh, $WEFT_LOCAL/stars.tbl, $WEFT_LOCAL/clouds.tbl]
    outputs: {$WEFT_LOCAL/raw/$row-$col.fits: 1MB}
    estimate: 1s

  overlaps:                           # find which tiles overlap
    run: |
      ./index.sh raw
      cd "$WEFT_LOCAL"
      mOverlaps raw.tbl overlaps.tbl
    inputs: [index.sh, $WEFT_LOCAL/raw/*.fits]
    outputs: [$WEFT_LOCAL/overlaps.tbl]
    estimate: 190ms

  project:                            # resample each tile onto the mosaic's grid
    foreach: {row: 1..4, col: 1..4}
    # Without -z, Montage 6.0 gives a few edge pixels absurd weights.
    run: mProject -z 0.999 "$WEFT_LOCAL"/{raw,projected}/$row-$col.fits region.hdr
    inputs: [region.hdr, $WEFT_LOCAL/raw/$row-$col.fits]
    outputs:
      $WEFT_LOCAL/projected/$row-$col.fits: 1MB
      $WEFT_LOCAL/projected/$row-${col}_area.fits: 1MB
    estimate: 3.4s

  fit_row:                            # measure the steps between neighbours
    foreach: {row: 1..4}
    run: ./fit.sh $row-. fits/row$row.tbl
    inputs: [fit.sh, region.hdr, $WEFT_LOCAL/overlaps.tbl, $WEFT_LOCAL/projected/$row-*.fits]
    outputs: [$WEFT_LOCAL/fits/row$row.tbl]
    estimate: 190ms

  fit_col:
    foreach: {col: 1..4}
    run: ./fit.sh .-$col fits/col$col.tbl
    inputs: [fit.sh, region.hdr, $WEFT_LOCAL/overlaps.tbl, $WEFT_LOCAL/projected/*-$col*.fits]
    outputs: [$WEFT_LOCAL/fits/col$col.tbl]
    estimate: 190ms

  model:                              # find the backgrounds that cancel the steps
    run: |
      ./index.sh projected
      cd "$WEFT_LOCAL"
      awk 'NR == 1 || FNR > 1' fits/*.tbl > fits.tbl
      mBgModel projected.tbl fits.tbl corrections.tbl
    inputs: [index.sh, $WEFT_LOCAL/projected/*.fits, $WEFT_LOCAL/fits/*.tbl]
    outputs: [$WEFT_LOCAL/projected.tbl, $WEFT_LOCAL/corrections.tbl]
    estimate: 240ms

  correct:                            # subtract them
    foreach: {row: 1..4, col: 1..4}
    run: |
      cd "$WEFT_LOCAL"
      mBackground -t {projected,corrected}/$row-$col.fits projected.tbl corrections.tbl
    inputs:
      - $WEFT_LOCAL/projected/$row-$col.fits
      - $WEFT_LOCAL/projected/$row-${col}_area.fits
      - $WEFT_LOCAL/projected.tbl
      - $WEFT_LOCAL/corrections.tbl
    outputs:
      $WEFT_LOCAL/corrected/$row-$col.fits: 1MB
      $WEFT_LOCAL/corrected/$row-${col}_area.fits: 1MB
    estimate: 110ms

  add:                                # average the tiles, trim the ragged edge
    run: |
      ./index.sh corrected
      mAdd -e -p "$WEFT_LOCAL" "$WEFT_LOCAL/corrected.tbl" region.hdr "$WEFT_LOCAL/mosaic.fits"
      mSubimage -p "$WEFT_LOCAL/mosaic.fits" mosaic.fits 5 5 1351 931
    inputs: [index.sh, region.hdr, $WEFT_LOCAL/corrected/*.fits]
    outputs: [mosaic.fits]
    estimate: 310ms

  render:
    run: mViewer -ct 0 -gray mosaic.fits 0.1% 99.95% log -out mosaic.png
    inputs: [mosaic.fits]
    outputs: [mosaic.png]
    estimate: 400ms
