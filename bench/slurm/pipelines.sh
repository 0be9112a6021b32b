# shellcheck shell=bash source-path=SCRIPTDIR
# One script, run by itself and through sbatch --dag.
set -euo pipefail
source "$(dirname "$0")/peers.sh"

by_itself() { bash pipeline.sh >said 2>&1; }
as_driver() { sbatch --quiet --dag pipeline.sh; }

# side_by_side WHAT FOLDER RESULT: both copies of the folder must end with the same RESULT file.
side_by_side() {
    cp -R "$2" "$2-peer"
    weft_seconds=$(cd "$2" && seconds_for as_driver)
    peer_seconds=$(cd "$2-peer" && seconds_for by_itself)
    cmp "$2/$3" "$2-peer/$3"
    report "$1" "$weft_seconds"
}

report() {
    printf '%-22s weft %8.2f s   plain Slurm %8.2f s   ratio %6.2f\n' "$1" "$2" "$peer_seconds" "$(jq -n "$peer_seconds / $2")"
}

mkdir short
cat >short/pipeline.sh <<'END'
#!/bin/bash
for stage in {1..20}; do
    ids=
    for part in {1..10}; do
        ids+=:$(sbatch --parsable -J "stage$stage" -o /dev/null ${after:+-d "afterok$after"} \
            --wrap "{ cat $((stage - 1)).$part; echo $stage; } > $stage.$part")
    done
    after=$ids
done
END
touch short/0.{1..10}
# The script gets the fastest node only if weft knows which that is.
cp -R short unmeasured
unmeasured_seconds=$(cd unmeasured && XDG_STATE_HOME=$PWD/state seconds_for as_driver)
weft probe >output 2>&1
side_by_side "200 short jobs" short 20.10
report "  nodes not measured" "$unmeasured_seconds"

mkdir snake
printf '#!/bin/bash\nHOME=%s snakemake --slurm --jobs 12\n' "$PWD/snake" >snake/pipeline.sh
cat >snake/Snakefile <<'END'
rule merge:
    input: expand("{n}.sorted", n=range(4))
    output: "all"
    resources: mem_mb=400
    shell: "sort -m {input} > {output}"
rule sort:
    input: "{n}.drawn"
    output: "{n}.sorted"
    resources: mem_mb=400
    shell: "sort {input} > {output}"
rule draw:
    output: "{n}.drawn"
    resources: mem_mb=400
    shell: "seq {wildcards.n} 4 1000 > {output}"
END
side_by_side "Snakemake, 9 jobs" snake all

cp -R examples/mosaic sky
printf '#!/bin/bash\nsource %q\nthrough_dependencies\n' "$PWD/bench/peers.sh" >sky/pipeline.sh
side_by_side mosaic sky mosaic.png
