#!/bin/bash
# Usage: [data=FOLDER] [min_mapq=N] [min_qual=N] serial.sh
# Makes the same calls as flow.yaml with a plain loop and no weft, as the
# reference that a run must match byte for byte.
set -euo pipefail
cd "$(dirname "$0")"
: "${data:=/usr/share/doc/bowtie2/examples}" "${min_mapq:=20}" "${min_qual:=30}"
mkdir -p ref reads bam calls

ref=ref/lambda.fa
gzip -dc "$data/reference/lambda_virus.fa.gz" >"$ref"
bwa index "$ref"
samtools faidx "$ref"

bams=()
while IFS=, read -r sample first last; do
    for mate in 1 2; do
        gzip -dc "$data/reads/reads_$mate.fq.gz" | sed -n "$((4 * first - 3)),$((4 * last))p" >"reads/${sample}_$mate.fq"
    done
    bwa mem -R "@RG\tID:$sample\tSM:$sample" "$ref" "reads/$sample"_{1,2}.fq | samtools sort -o "bam/$sample.bam"
    bams+=("bam/$sample.bam")
done < <(tail -n +2 samples.csv | LC_ALL=C sort)

bcftools mpileup --no-version -Ou -q "$min_mapq" -f "$ref" "${bams[@]}" |
    bcftools call --no-version --ploidy 1 -mv -o calls/all.vcf
bcftools view --no-version -i "QUAL >= $min_qual" -o calls/good.vcf calls/all.vcf
./summarize.sh calls/good.vcf >summary.tsv
