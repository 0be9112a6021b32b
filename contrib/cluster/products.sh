# shellcheck shell=bash
# weft's program and plugins. The cluster runs copies, as its user may be unable to read the checkout.

wanted_products() {
    echo bin/weft
    if [[ $PLUGINS != none ]]; then echo lib/spank_weft.so; fi
    if [[ $PLUGINS == both ]]; then echo lib/job_submit_weft.so; fi
}

require_products() {
    local product
    for product in $(wanted_products); do
        [[ -f $BUILD/$product ]] || die "$BUILD/$product is missing;" \
            "build it with 'cmake -S ${CONTRIB%/*} -B $BUILD && cmake --build $BUILD', or pass --build DIR"
    done
}

# Renames into place, so that running processes keep the old file and new ones never see half of one.
copy_product() {
    local from=$1 product=$2
    install --preserve-timestamps --mode=755 "$from/$product" "$STATE/$product.$$"
    mv -f "$STATE/$product.$$" "$STATE/$product"
}

install_products() {
    local product
    for product in $(wanted_products); do
        copy_product "$BUILD" "$product"
    done
    ln -s "$BUILD" "$STATE/etc/build"
}

# The job_submit plugin is left out: slurmctld loads it only once.
refresh_products() {
    local from=$STATE/etc/build product
    for product in bin/weft lib/spank_weft.so; do
        if [[ -f $STATE/$product && $from/$product -nt $STATE/$product ]]; then
            copy_product "$from" "$product"
        fi
    done
}
