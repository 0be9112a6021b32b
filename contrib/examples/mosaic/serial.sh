#!/bin/bash
# Makes the same mosaic as flow.yaml with plain loops and no weft, as the
# reference that a parallel run must match byte for byte.
set -euo pipefail
cd "$(dirname "$0")"
WEFT_LOCAL=$(mktemp -d)
export WEFT_LOCAL
trap 'rm -rf "$WEFT_LOCAL"' EXIT
mkdir "$WEFT_LOCAL"/{raw,projected,fits,corrected}
tiles=({1..4}-{1..4})

LC_ALL=C awk -v stars="$WEFT_LOCAL/stars.tbl" -v clouds="$WEFT_LOCAL/clouds.tbl" -f sky.awk
for tile in "${tiles[@]}"; do
    ./observe.sh "${tile%-*}" "${tile#*-}"
    mProject -z 0.999 "$WEFT_LOCAL"/{raw,projected}/"$tile.fits" region.hdr
done

./index.sh raw
mOverlaps "$WEFT_LOCAL"/{raw,overlaps}.tbl
for i in {1..4}; do
    ./fit.sh "$i-." "fits/row$i.tbl"
    ./fit.sh ".-$i" "fits/col$i.tbl"
done

./index.sh projected
(
    cd "$WEFT_LOCAL"
    awk 'NR == 1 || FNR > 1' fits/{col,row}{1..4}.tbl >fits.tbl
    mBgModel projected.tbl fits.tbl corrections.tbl
    for tile in "${tiles[@]}"; do
        mBackground -t {projected,corrected}/"$tile.fits" projected.tbl corrections.tbl
    done
)

./index.sh corrected
mAdd -e -p "$WEFT_LOCAL" "$WEFT_LOCAL/corrected.tbl" region.hdr "$WEFT_LOCAL/mosaic.fits"
mSubimage -p "$WEFT_LOCAL/mosaic.fits" mosaic.fits 5 5 1351 931
mViewer -ct 0 -gray mosaic.fits 0.1% 99.95% log -out mosaic.png
