#!/bin/bash
# Usage: fit.sh PATTERN TABLE
# For each overlap between two tiles whose names match PATTERN (an extended
# regular expression), subtracts one from the other and fits a plane to what
# is left. Writes the planes to TABLE, under $WEFT_LOCAL.
set -euo pipefail
pattern=$1 table=$2 region=$PWD/region.hdr
cd "$WEFT_LOCAL"
tmp=$(mktemp -d fit.XXXXXX)
trap 'rm -rf "$tmp"' EXIT

# mDiffExec and mFitExec count their failures but still exit 0.
strictly() {
    local report
    report=$("$@") || true
    echo "$report"
    [[ $report == *'stat="OK"'* && ! $report =~ (count=0|(failed|missing)=[1-9]) ]]
}

awk -v pattern="$pattern" '/^[|\\]/ || ($3 ~ pattern && $4 ~ pattern)' \
    overlaps.tbl >"$tmp/overlaps.tbl"
strictly mDiffExec -p projected "$tmp/overlaps.tbl" "$region" "$tmp"
strictly mFitExec "$tmp/overlaps.tbl" "$table" "$tmp"
