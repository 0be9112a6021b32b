BEGIN {
    low = -reach - 1
    high = reach + 1
    while (high - low > 1e-9) {
        middle = (low + high) / 2
        if (atan2(middle, 1) < 0.5) low = middle; else high = middle
    }
    printf "%.6f bisection\n", middle
}
