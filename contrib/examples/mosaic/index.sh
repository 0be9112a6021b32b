#!/bin/bash
# Usage: index.sh STAGE
# Lists the tiles of work/STAGE/ in work/STAGE.tbl, in name order. Left alone,
# mImgtbl takes them in directory order, which would change their numbers and
# the rounding of every sum.
set -euo pipefail
folder=work/$1
trap 'rm -f "$folder.list"' EXIT

{
    printf '|%-40s|\n' fname
    printf ' %-40s \n' "$folder"/{1..4}-{1..4}.fits
} >"$folder.list"

# mImgtbl exits 0 even if it could not read a tile.
report=$(mImgtbl -t "$folder.list" . "$folder.tbl") || true
echo "$report"
[[ $report == *'stat="OK"'*' count=16,'* ]]
