# shellcheck shell=bash
# The compiler and the libraries of the portable build. They have a prefix each, so that no library that only a tool
# needs can get into the product.

TARGET=x86_64-conda-linux-gnu
TOOL_PACKAGES=(gxx_impl_linux-64=14 "sysroot_linux-64=$GLIBC" cmake=3.31 ninja pkgconf patchelf jq rpm-tools)
LIBRARY_PACKAGES=(
    cli11=2.4 cppzmq=4.10 fmt=10.2 nlohmann_json=3.11 pugixml=1.14 spdlog=1.14 xxhash=0.8 yaml=0.2 zlib=1.3 zstd=1.5
    # Later versions bring dozens of Abseil's libraries.
    libprotobuf=3.21
    # This build has no Kerberos, and so no OpenSSL.
    zeromq=4.3.5=h59595ed_1
    # These builds have no plugins, no GPU drivers and no ICU.
    'libhwloc=2.13=default*' libxml2-16=2.15.4=hbdfff7e_1
)
# weft uses only its parser, which needs none of the package's dependencies.
GRAPHVIZ_PACKAGE=graphviz=12.2

LIBCSV_DEBIAN_FILE=libcsv_3.0.3+dfsg.orig.tar.gz
LIBCSV_DEBIAN_SHA256=06fddfaca720a4be7603bad63eb1833bca5b6c5a69b42b1c518a02cda2a73aef

# from_conda_forge create|install PREFIX PACKAGE...
from_conda_forge() {
    micromamba "$1" --yes --root-prefix "$WORK/mamba" --override-channels --channel conda-forge --prefix "${@:2}" \
        &>"$WORK/micromamba.log" || { tail -n 20 "$WORK/micromamba.log" >&2; die "micromamba failed; see $WORK/micromamba.log"; }
}

# conda-forge has no libcsv. Debian keeps its source beside its binary package, on the mirror that apt already uses.
fetch_libcsv() {
    local address
    address=$(apt-get download --print-uris libcsv3 2>/dev/null | cut -d "'" -f 2) || true
    [[ $address ]] || die "apt does not know libcsv here; download the source of libcsv 3.0.3, and pass it with --libcsv"
    /usr/lib/apt/apt-helper -qq download-file "${address%/*}/$LIBCSV_DEBIAN_FILE" "$WORK/$LIBCSV_DEBIAN_FILE" \
        "SHA256:$LIBCSV_DEBIAN_SHA256"
    LIBCSV_ARCHIVE=$WORK/$LIBCSV_DEBIAN_FILE
}

# It is a shared library, so that users can replace it, as its licence asks.
build_libcsv() {
    mkdir -p "$LIBCSV_SOURCE"
    tar --extract --file "$LIBCSV_ARCHIVE" --directory "$LIBCSV_SOURCE" --strip-components 1 --no-same-owner
    "$TARGET-gcc" -O2 -fPIC -shared -Wl,-soname,libcsv.so.3 -o "$LIBRARIES/lib/libcsv.so.3" "$LIBCSV_SOURCE/libcsv.c"
    ln -s libcsv.so.3 "$LIBRARIES/lib/libcsv.so"
    cp "$LIBCSV_SOURCE/csv.h" "$LIBRARIES/include"
}

# A later call keeps what an earlier one installed, unless this file has changed.
install_dependencies() {
    TOOLS=$WORK/tools LIBRARIES=$WORK/libraries LIBCSV_SOURCE=$WORK/libcsv
    PATH=$TOOLS/bin:$PATH
    if cmp --quiet "${BASH_SOURCE[0]}" "$WORK/installed"; then return; fi
    [[ -d $WORK/mamba || -z $(ls -A "$WORK" 2>/dev/null) ]] || die "$WORK is not empty; name a new folder"
    mkdir -p "$WORK/mamba"
    rm -rf "$WORK/installed" "$TOOLS" "$LIBRARIES" "$LIBCSV_SOURCE" "$WORK/build"

    [[ $LIBCSV_ARCHIVE ]] || fetch_libcsv
    from_conda_forge create "$TOOLS" "${TOOL_PACKAGES[@]}"
    from_conda_forge create "$LIBRARIES" "${LIBRARY_PACKAGES[@]}"
    from_conda_forge install "$LIBRARIES" --no-deps "$GRAPHVIZ_PACKAGE"
    # libxml2 brings this header, which would hide glibc's.
    rm "$LIBRARIES/include/iconv.h"
    # Only a static hwloc would need libxml2's development files.
    sed -i '/^Requires.private:/d' "$LIBRARIES/lib/pkgconfig/hwloc.pc"
    build_libcsv
    cp "${BASH_SOURCE[0]}" "$WORK/installed"
}
