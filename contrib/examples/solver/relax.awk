# Gauss-Seidel sweeps for Laplace's equation, with 100 degrees above the first row and 0 on the other sides.
# It reads the plate, which may be empty, and prints it followed by the last sweep's largest change.
NR <= size { for (column = 1; column <= NF; column++) heat[NR, column] = $column }

END {
    for (column = 1; column <= size; column++) heat[0, column] = 100
    while (sweeps-- > 0) {
        change = 0
        for (row = 1; row <= size; row++) for (column = 1; column <= size; column++) {
            mean = (heat[row - 1, column] + heat[row + 1, column] + heat[row, column - 1] + heat[row, column + 1]) / 4
            if (mean - heat[row, column] > change) change = mean - heat[row, column]
            heat[row, column] = mean
        }
    }
    for (row = 1; row <= size; row++) for (column = 1; column <= size; column++)
        printf "%.10f%s", heat[row, column], column < size ? " " : "\n"
    print "change", change
}
