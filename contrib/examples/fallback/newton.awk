BEGIN {
    for (step = 0; step < 50 && x * x < 1e12; step++) x -= (atan2(x, 1) - 0.5) * (1 + x * x)
    if (step < 50) {
        print "diverged after", step, "steps" > "/dev/stderr"
        exit 1
    }
    printf "%.6f newton\n", x
}
