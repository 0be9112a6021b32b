# shellcheck shell=bash
# Tasks that do nothing, two at a time, timed by the whole process. All but srun run on the head, which has
# no quota.
set -euo pipefail
# shellcheck source=bench/slurm/timing.sh
source "$(dirname "$0")/timing.sh"

# write_all SHAPE COUNT: a bag or a chain, for each tool. Makeflow wants every rule to write a file.
write_all() {
    awk -v chained="$([[ $1 == chain ]] && echo 1)" -v count="$2" 'BEGIN {
        print "defaults: {run: \"true\"}\ntasks:" > "flow.yaml"
        printf "all:" > "Makefile"
        for (task = 1; task <= count; task++) printf " t%d", task > "Makefile"
        for (task = 1; task <= count; task++) {
            before = chained && task > 1 ? "t" (task - 1) : ""
            printf "  t%d: {after: [%s]}\n", task, before > "flow.yaml"
            printf "\nt%d: %s\n\t@true\n", task, before > "Makefile"
            printf "t%d: %s\n\ttouch t%d\n", task, before, task > "flow.makeflow"
        }
    }'
}

with_weft() { weft run flow.yaml --cores 2 --history off; }
with_make() { make --no-builtin-rules --jobs 2; }
# Debian's build starts MPI, which here needs no network.
with_makeflow() (
    cd "$(mktemp -d -p .)" && cp ../flow.makeflow . &&
        OMPI_MCA_btl=self OMPI_MCA_ess_singleton_isolated=1 makeflow --max-local 2 flow.makeflow
)
# with_srun COUNT AT_ONCE
with_srun() { seq "$1" | salloc --nodelist node1 xargs --max-procs "$2" --max-args 1 srun --overlap true; }

# race REPEATS: sets weft and make to their median seconds.
race() {
    rm -f weft.times make.times
    for _ in $(seq "$1"); do
        seconds_for with_weft >>weft.times
        seconds_for with_make >>make.times
    done
    weft=$(median weft.times) make=$(median make.times)
}

# row LABEL TOOL COUNT SECONDS, against make's time for each of the `count` tasks of the last race.
row() {
    printf 'dispatch, %-16s %-9s %8.3f ms a task, %7.2f times make\n' "$1" "$2" "$(jq -n "$4 / $3 * 1000")" \
        "$(jq -n "($4 / $3) / ($make / $count)")"
}

weft probe >output 2>&1
for trial in chain:4:21 chain:1000:9 bag:10000:3; do
    IFS=: read -r shape count repeats <<<"$trial"
    write_all "$shape" "$count"
    race "$repeats"
    if ((count == 4)); then
        printf 'dispatch, a chain of 4 takes %.0f ms more than with make\n' "$(jq -n "($weft - $make) * 1000")"
        continue
    fi
    row "$shape of $count" make "$count" "$make"
    row "$shape of $count" weft "$count" "$weft"
    write_all "$shape" 1000
    seconds=$(seconds_for with_makeflow)
    row "$shape of 1000" Makeflow 1000 "$seconds"
    seconds=$(seconds_for with_srun 100 "$([[ $shape == bag ]] && echo 2 || echo 1)")
    row "$shape of 100" srun 100 "$seconds"
done
write_all bag 100000
seconds=$(seconds_for with_weft)
row "bag of 100000" weft 100000 "$seconds"
