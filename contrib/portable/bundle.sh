# shellcheck shell=bash
# Puts the libraries that the program needs beside it, with their licences.

BUNDLE=lib/weft/bundled
LICENCES=share/doc/weft/licenses
# Their code is in the program itself.
HEADER_ONLY_FILES=(include/CLI/CLI.hpp include/nlohmann/json.hpp include/zmq.hpp)

# The loader looks in DT_RPATH before LD_LIBRARY_PATH, and in DT_RUNPATH after it. So only with DT_RPATH can a user's
# modules or conda environment not replace a library.
set_rpath() {
    patchelf --force-rpath --set-rpath "$2" "$1"
}

# Most packages keep their licences among their metadata, but GCC's install them.
licence_files() {
    local record=$1 metadata=$2
    if [[ -d $metadata/licenses ]]; then find "$metadata/licenses" -mindepth 1 -maxdepth 1; fi
    jq --raw-output --arg prefix "$LIBRARIES/" '$prefix + (.files[] | select(startswith("share/licenses/")))' "$record"
}

# add_licence TREE FILE: copies the licence of the package that installed FILE, a path under $LIBRARIES.
add_licence() {
    local record name version licence package files
    IFS=$'\t' read -r record name version licence package < <(
        jq --raw-output --arg file "$2" \
            'select(.files | index($file)) | [input_filename, .name, .version, .license, .extracted_package_dir] | @tsv' \
            "$LIBRARIES"/conda-meta/*.json
    ) || die "no package owns $2"
    if [[ -d $1/$LICENCES/$name ]]; then return; fi
    mapfile -t files < <(licence_files "$record" "$package/info")
    ((${#files[@]})) || die "the package $name has no licence file"
    mkdir "$1/$LICENCES/$name"
    cp -RL "${files[@]}" "$1/$LICENCES/$name"
    printf '%s\t%s\t%s\t%s\n' "$name" "$version" "$licence" "$(jq --raw-output .home "$package/info/about.json")" \
        >>"$1/$LICENCES/index.tsv"
}

add_libcsv_licence() {
    mkdir "$1/$LICENCES/libcsv"
    cp "$LIBCSV_SOURCE"/{COPYING*,csv.h,libcsv.c} "$1/$LICENCES/libcsv"
    printf 'libcsv\t3.0.3\tLGPL-2.1-or-later\tin the folder libcsv\n' >>"$1/$LICENCES/index.tsv"
}

bundle_libraries() {
    local tree=$1 program=$1/bin/weft name path file
    mkdir -p "$tree/$BUNDLE" "$tree/$LICENCES"
    printf 'package\tversion\tlicence\tsource\n' >"$tree/$LICENCES/index.tsv"
    "$TARGET-strip" "$program"
    set_rpath "$program" "$LIBRARIES/lib"
    while read -r name _ path _; do
        [[ $path == "$LIBRARIES"/* ]] || continue
        "$TARGET-strip" --strip-unneeded -o "$tree/$BUNDLE/$name" "$path"
        set_rpath "$tree/$BUNDLE/$name" "\$ORIGIN"
        if [[ $name == libcsv.* ]]; then add_libcsv_licence "$tree"; else add_licence "$tree" "lib/$name"; fi
    done < <(ldd "$program")
    set_rpath "$program" "\$ORIGIN/../$BUNDLE"
    for file in "${HEADER_ONLY_FILES[@]}"; do add_licence "$tree" "$file"; done
    chmod -R u+w,go-w,a+rX "$tree"
}
