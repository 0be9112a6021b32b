#!/bin/bash
# Usage: summarize.sh VCF
# Prints a table of how many substitutions and indels each sample has.
set -euo pipefail

printf 'sample\tsnps\tindels\n'
bcftools query --format '[%SAMPLE %TYPE %GT\n]' "$1" |
    awk -v OFS='\t' '
        { samples[$1] }
        $3 > 0 { count[$1, $2]++ }
        END { for (name in samples) print name, count[name, "SNP"] + 0, count[name, "INDEL"] + 0 }' |
    LC_ALL=C sort
