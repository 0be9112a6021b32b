#!/bin/bash
# Usage: observe.sh ROW COL
# Plays the telescope: exposes one tile of the 4 x 4 grid, with a slight
# tilt and a sky background of its own, as $WEFT_LOCAL/raw/ROW-COL.fits.
set -euo pipefail
row=$1 col=$2
n=$((4 * row + col))
cd "$WEFT_LOCAL"
tmp=$(mktemp -d observe.XXXXXX)
trap 'rm -rf "$tmp"' EXIT

# mMakeImg omits a source whose centre is off the image, which would cut its
# glow at the edge, so draw a margin and trim it. Its noise has a fixed seed:
# a different margin gives each tile different noise.
margin=$((110 + n))
width=$((400 + 2 * margin)) height=$((290 + 2 * margin))

cat >"$tmp/hdr" <<END_OF_HEADER
SIMPLE  = T
BITPIX  = -64
NAXIS   = 2
NAXIS1  = $width
NAXIS2  = $height
CTYPE1  = 'RA---TAN'
CTYPE2  = 'DEC--TAN'
EQUINOX = 2000
CRVAL1  = $((1000000 - 17000 * (2 * col - 5)))E-4
CRVAL2  = $((40000 + 11800 * (2 * row - 5)))E-4
CRPIX1  = $((width / 2)).5
CRPIX2  = $((height / 2)).5
CDELT1  = -0.01
CDELT2  = 0.01
CROTA2  = $((n * 3 % 7 - 3))
END
END_OF_HEADER

level=$((2000 + n * 7 % 16 * 100))
dx=$((n * 5 % 16 * 40 - 300)) dy=$((n * 11 % 16 * 40 - 300))

# Each -t draws a catalogue at one width and brightness: the stars' cores,
# their haloes, then the clouds.
mMakeImg -n 25 \
    -b $level $((level + dx)) $((level + dx + dy)) $((level + dy)) \
    -t stars.tbl flux 2.2 equ 2000 1 flux gaussian \
    -t stars.tbl flux 6 equ 2000 0.025 flux gaussian \
    -t stars.tbl flux 18 equ 2000 0.002 flux gaussian \
    -t clouds.tbl flux 80 equ 2000 1 flux gaussian \
    "$tmp/hdr" "$tmp/wide.fits"
mSubimage -p "$tmp/wide.fits" "raw/$row-$col.fits" $margin $margin 400 290
