#!/bin/bash
# Usage: fit.sh PATTERN TABLE
# For each overlap between two tiles whose names match PATTERN (an extended
# regular expression), subtracts one from the other and fits a plane to what
# is left. Writes the planes to TABLE.
set -euo pipefail
pattern=$1 table=$2
tmp=$(mktemp -d work/fit.XXXXXX)
trap 'rm -rf "$tmp"' EXIT

# mDiffExec and mFitExec count their failures but still exit 0.
strictly() {
    local report
    report=$("$@") || true
    echo "$report"
    [[ $report == *'stat="OK"'* && ! $report =~ (count=0|(failed|missing)=[1-9]) ]]
}

awk -v pattern="$pattern" '/^[|\\]/ || ($3 ~ pattern && $4 ~ pattern)' \
    work/overlaps.tbl >"$tmp/overlaps.tbl"
strictly mDiffExec -p work/projected "$tmp/overlaps.tbl" region.hdr "$tmp"
strictly mFitExec "$tmp/overlaps.tbl" "$table" "$tmp"
