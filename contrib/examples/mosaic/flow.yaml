# A sky mosaic from 16 overlapping tiles, made with Montage.
# No order is given: a task waits for whichever tasks write its inputs.
# Each estimate is the mean of earlier runs, scaled to a node of speed 1.
name: mosaic

tasks:
  sky:                                # invent the stars and clouds
    run: awk -v stars=work/stars.tbl -v clouds=work/clouds.tbl -f sky.awk
    env: {LC_ALL: C}
    inputs: [sky.awk]
    outputs: [work/stars.tbl, work/clouds.tbl]
    estimate: 30ms

  observe:                            # 16 tasks, observe.1.1 to observe.4.4
    foreach: {row: 1..4, col: 1..4}
    run: ./observe.sh $row $col
    inputs: [observe.sh, work/stars.tbl, work/clouds.tbl]
    outputs: [work/raw/$row-$col.fits]
    estimate: 1s

  overlaps:                           # find which tiles overlap
    run: |
      ./index.sh raw
      mOverlaps work/raw.tbl work/overlaps.tbl
    inputs: [index.sh, work/raw/*.fits]
    outputs: [work/raw.tbl, work/overlaps.tbl]
    estimate: 190ms

  project:                            # resample each tile onto the mosaic's grid
    foreach: {row: 1..4, col: 1..4}
    # Without -z, Montage 6.0 gives a few edge pixels absurd weights.
    run: >
      mProject -z 0.999 work/raw/$row-$col.fits work/projected/$row-$col.fits
      region.hdr
    inputs: [region.hdr, work/raw/$row-$col.fits]
    outputs:
      - work/projected/$row-$col.fits
      - work/projected/$row-${col}_area.fits
    estimate: 3.4s

  fit_row:                            # measure the steps between neighbours
    foreach: {row: 1..4}
    run: ./fit.sh $row-. work/fits/row$row.tbl
    inputs: [fit.sh, region.hdr, work/overlaps.tbl, work/projected/$row-*.fits]
    outputs: [work/fits/row$row.tbl]
    estimate: 190ms

  fit_col:
    foreach: {col: 1..4}
    run: ./fit.sh .-$col work/fits/col$col.tbl
    inputs: [fit.sh, region.hdr, work/overlaps.tbl, work/projected/*-$col*.fits]
    outputs: [work/fits/col$col.tbl]
    estimate: 190ms

  model:                              # find the backgrounds that cancel the steps
    run: |
      ./index.sh projected
      awk 'NR == 1 || FNR > 1' work/fits/*.tbl > work/fits.tbl
      mBgModel work/projected.tbl work/fits.tbl work/corrections.tbl
    inputs: [index.sh, work/projected/*.fits, work/fits/*.tbl]
    outputs: [work/projected.tbl, work/fits.tbl, work/corrections.tbl]
    estimate: 240ms

  correct:                            # subtract them
    foreach: {row: 1..4, col: 1..4}
    run: >
      mBackground -t work/projected/$row-$col.fits work/corrected/$row-$col.fits
      work/projected.tbl work/corrections.tbl
    inputs:
      - work/projected/$row-$col.fits
      - work/projected/$row-${col}_area.fits
      - work/projected.tbl
      - work/corrections.tbl
    outputs:
      - work/corrected/$row-$col.fits
      - work/corrected/$row-${col}_area.fits
    estimate: 110ms

  add:                                # average the tiles, trim the ragged edge
    run: |
      ./index.sh corrected
      mAdd -e work/corrected.tbl region.hdr work/mosaic.fits
      mSubimage -p work/mosaic.fits mosaic.fits 5 5 1351 931
    inputs: [index.sh, region.hdr, work/corrected/*.fits]
    outputs:
      - work/corrected.tbl
      - work/mosaic.fits
      - work/mosaic_area.fits
      - mosaic.fits
    estimate: 310ms

  render:
    run: mViewer -ct 0 -gray mosaic.fits 0.1% 99.95% log -out mosaic.png
    inputs: [mosaic.fits]
    outputs: [mosaic.png]
    estimate: 400ms
