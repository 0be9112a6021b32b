#!/bin/bash
# Usage: index.sh STAGE
# Lists the tiles of $WEFT_LOCAL/STAGE/ in STAGE.tbl there, in name order.
# Left alone, mImgtbl takes them in directory order, which would change their
# numbers and the rounding of every sum. The paths are relative, so that the
# table holds on any node.
set -euo pipefail
folder=$1
cd "$WEFT_LOCAL"
trap 'rm -f "$folder.list"' EXIT

{
    printf '|%-40s|\n' fname
    printf ' %-40s \n' "$folder"/{1..4}-{1..4}.fits
} >"$folder.list"

# mImgtbl exits 0 even if it could not read a tile.
report=$(mImgtbl -t "$folder.list" . "$folder.tbl") || true
echo "$report"
[[ $report == *'stat="OK"'*' count=16,'* ]]
