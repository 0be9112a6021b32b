# Invents a patch of sky: writes one catalogue of stars and one of glowing
# clouds, to the files named by the variables `stars` and `clouds`.
# Positions are in eightieths of a degree from the centre of region.hdr.

# Park and Miller's generator, because rand() differs from one awk to the next.
function uniform() {
    seed = seed * 16807 % 2147483647
    return seed / 2147483647
}

function normal(    radius) {
    radius = sqrt(-2 * log(uniform()))
    return radius * cos(6.283185307 * uniform())
}

function heading(file) {
    printf "|%12s|%12s|%12s|\n", "ra", "dec", "flux" > file
}

function source(file, x, y, flux) {
    printf " %12.6f %12.6f %12.1f \n", 100 - x / 80, 4 + y / 80, flux > file
}

# Many faint stars for every bright one.
function star(x, y) {
    source(stars, x, y, 300 / (uniform() + 0.0003) ^ 1.1)
}

# The middle of a band that winds across the field, like the Milky Way.
function band(x) {
    return 0.35 * x + 60 * sin(x / 170)
}

BEGIN {
    seed = 20030911
    heading(stars)
    for (i = 0; i < 6000; i++) {
        x = 1300 * (uniform() - 0.5)
        star(x, i % 2 ? 1000 * (uniform() - 0.5) : band(x) + 120 * normal())
    }
    for (i = 0; i < 300; i++) {    # a cluster
        radius = 45 * log(uniform()) * uniform()
        angle = 6.283185307 * uniform()
        star(-290 + radius * cos(angle), 190 + radius * sin(angle))
    }

    heading(clouds)
    for (i = 0; i < 700; i++) {
        x = 1300 * (uniform() - 0.5)
        y = band(x) + 75 * normal()
        source(clouds, x, y, 25 + 50 * uniform())
    }
}
