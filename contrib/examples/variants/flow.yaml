# Finds the variants of phage lambda in the samples of samples.csv, with bwa, samtools and bcftools.
name: variants
resume: true                          # a run does only what is missing or has changed

params:                               # change one with --set NAME=VALUE
  data: /usr/share/doc/bowtie2/examples
  min_mapq: 20                        # reads that map less surely than this are left out
  min_qual: 30                        # and so are less certain variants

tasks:
  index:
    inputs: {genome: $data/reference/lambda_virus.fa.gz}
    outputs:
      ref: ref/lambda.fa
      indexes: ref/lambda.fa.{amb,ann,bwt,pac,sa,fai}
    run: |
      gzip -dc "$genome" > "$ref"
      bwa index "$ref"
      samtools faidx "$ref"
    estimate: 100ms

  extract:                            # stands in for the sequencer: a sample is a range of read pairs
    foreach: {table: samples.csv}     # extract.ada, extract.ben and extract.cy
    inputs:
      all: $data/reads/reads_{1,2}.fq.gz    # several paths make an array
    outputs:
      fastq: reads/${sample}_{1,2}.fq
    run: |
      for mate in 0 1; do
        gzip -dc "${all[mate]}" | sed -n "$((4 * first - 3)),$((4 * last))p" > "${fastq[mate]}"
      done
    estimate: 100ms

  align:
    foreach: {table: samples.csv}
    inputs:
      ref: ref/lambda.fa
      indexes: ref/lambda.fa.{amb,ann,bwt,pac,sa}
      fastq: reads/${sample}_{1,2}.fq
    outputs: {bam: bam/$sample.bam}
    run: |
      bwa mem -t "$WEFT_CORES" -R "@RG\tID:$sample\tSM:$sample" "$ref" "${fastq[@]}" |
        samtools sort -o "$bam"
    estimate: 400ms

  call:
    inputs:
      ref: ref/lambda.fa
      fai: ref/lambda.fa.fai
      bams: bam/*.bam                 # only the samples that are in the sheet now
    outputs: {vcf: calls/all.vcf}
    run: |
      bcftools mpileup --no-version -Ou -q "$min_mapq" -f "$ref" "${bams[@]}" |
        bcftools call --no-version --ploidy 1 -mv -o "$vcf"
    estimate: 1s

  filter:
    inputs: {vcf: calls/all.vcf}
    outputs: {good: calls/good.vcf}
    run: bcftools view --no-version -i "QUAL >= $min_qual" -o "$good" "$vcf"
    estimate: 20ms

  summary:
    inputs: {good: calls/good.vcf}
    outputs: {table: summary.tsv}
    run: ./summarize.sh "$good" > "$table"    # weft notices an edit of this script
    estimate: 20ms
