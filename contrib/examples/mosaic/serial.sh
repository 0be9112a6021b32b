#!/bin/bash
# Makes the same mosaic as flow.yaml with plain loops and no weft, as the
# reference that a parallel run must match byte for byte.
set -euo pipefail
cd "$(dirname "$0")"
mkdir -p work/{raw,projected,fits,corrected}
tiles=({1..4}-{1..4})

LC_ALL=C awk -v stars=work/stars.tbl -v clouds=work/clouds.tbl -f sky.awk
for tile in "${tiles[@]}"; do
    ./observe.sh "${tile%-*}" "${tile#*-}"
    mProject -z 0.999 "work/raw/$tile.fits" "work/projected/$tile.fits" region.hdr
done

./index.sh raw
mOverlaps work/raw.tbl work/overlaps.tbl
for i in {1..4}; do
    ./fit.sh "$i-." "work/fits/row$i.tbl"
    ./fit.sh ".-$i" "work/fits/col$i.tbl"
done

./index.sh projected
awk 'NR == 1 || FNR > 1' work/fits/{col,row}{1..4}.tbl >work/fits.tbl
mBgModel work/projected.tbl work/fits.tbl work/corrections.tbl
for tile in "${tiles[@]}"; do
    mBackground -t "work/projected/$tile.fits" "work/corrected/$tile.fits" \
        work/projected.tbl work/corrections.tbl
done

./index.sh corrected
mAdd -e work/corrected.tbl region.hdr work/mosaic.fits
mSubimage -p work/mosaic.fits mosaic.fits 5 5 1351 931
mViewer -ct 0 -gray mosaic.fits 0.1% 99.95% log -out mosaic.png
