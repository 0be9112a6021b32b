# shellcheck shell=bash
# What `check` does as the cluster's user. The argument is the unpacked tarball.
set -Eeuo pipefail
trap 'echo "tarball: ${FUNCNAME[0]-} failed at: $BASH_COMMAND" >&2' ERR
tree=$1
PATH=$tree/bin:$PATH
cd "$(mktemp -d ~/tarball.XXXXXX)"

the_mosaic_matches_a_serial_run() {
    cp -r "$tree/share/weft/mosaic" serial
    cp -r "$tree/share/weft/mosaic" mosaic
    (cd serial && ./serial.sh >/dev/null)
    (cd mosaic && sbatch --wait --dag flow.yaml && weft status)
    cmp {serial,mosaic}/mosaic.fits
}

# Each task notes its LD_LIBRARY_PATH, and the libraries that its agent has loaded.
write_spy() {
    cat >spy.yaml <<'END'
tasks:
  spy:
    run: |
      echo "${LD_LIBRARY_PATH-unset}" > path
      pid=$$
      until [ "$(cat /proc/$pid/comm)" = weft ]; do pid=$(awk '$1 == "PPid:" { print $2 }' /proc/$pid/status); done
      grep -o '/.*\.so.*' /proc/$pid/maps | sort -u > libraries
END
}

only_glibc_comes_from_the_machine() {
    grep -F "$tree/lib/weft/bundled/libzmq" libraries
    if grep -vF "$tree/" libraries | grep -vE '/(lib(c|dl|m|pthread|rt|nss_[a-z]+)|ld)[-.][^/]*$'; then return 1; fi
}

tasks_get_no_library_path_from_weft() {
    write_spy
    weft submit spy.yaml
    weft status --watch
    [[ $(<path) == unset ]]
    only_glibc_comes_from_the_machine
}

# Slurm's own commands would fail with these libraries, so this runs without Slurm.
the_users_library_path_replaces_nothing() {
    local library
    mkdir module
    for library in "$tree"/lib/weft/bundled/*; do echo "no library" >"module/${library##*/}"; done
    LD_LIBRARY_PATH=$PWD/module weft run spy.yaml
    [[ $(<path) == "$PWD/module" ]]
    only_glibc_comes_from_the_machine
}

# The bundled Graphviz is not the one that the other tests use, and weft stops its parser with an exception.
dot_files_are_read() {
    echo 'digraph { a [size=100]; b [size=100]; a -> b [size=1] }' >good.dot
    weft check good.dot
    { echo digraph; yes '{' | head -n 500 || true; } >deep.dot
    [[ $(weft check deep.dot 2>&1 || true) == *'nested deeper'* ]]
}

tables_are_read() {
    printf 'id,name\n1,"a, b"\n' | iconv --to-code UTF-16 >table.csv
    # shellcheck disable=SC2016
    echo 'tasks: {t: {foreach: {table: table.csv}, run: "echo $name > cell"}}' >table.yaml
    weft run table.yaml
    [[ $(<cell) == 'a, b' ]]
}

main() {
    tasks_get_no_library_path_from_weft
    the_users_library_path_replaces_nothing
    dot_files_are_read
    tables_are_read
    man --where weft weft.conf | grep -F "$tree/"
    ls "$tree/share/weft/recipes/mpi.yaml" "$tree/share/doc/weft/licenses/zeromq"
    the_mosaic_matches_a_serial_run
}

main </dev/null
