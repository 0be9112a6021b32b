# Prints what breaks the rules of contrib/check-layers in the sources that it is given.

# A public header belongs to the folder that has its sources.
function home(path, parts) {
    sub(/^include\//, "", path)
    if (path !~ /^weft\//) return path
    split(path, parts, "/")
    sub(/^weft\//, "", path)
    if (parts[2] ~ /^(base|formats|client)$/) return path
    return (parts[2] ~ /^(ssh|tasks|recipes)$/ ? "client/" : "planner/") path
}
function is_in(path, folder) { return index(path, folder "/") == 1 }
function layer_of(path, folder, best) {
    for (folder in allowed) if (is_in(path, folder) && length(folder) > length(best)) best = folder
    return best
}
function may_use(layer, path, folders, i) {
    if (layer_of(path) == layer) return 1
    if (is_in(path, "base/os")) return allowed[layer] ~ /base\/os/
    for (i = split(allowed[layer], folders, " "); i > 0; i--) if (is_in(path, folders[i])) return 1
    return 0
}
BEGIN {
    for (i = split(table, rows, "\n"); i > 0; i--) { split(rows[i], row, ":"); allowed[row[1]] = row[2] }
}
FNR == 1 {
    layer = layer_of(home(FILENAME))
    module = folder = FILENAME
    sub(/\.[ch]pp$/, "", module)
    sub(/\/[^\/]*$/, "", folder)
    if (!seen[module]++ && ++modules[folder] == most_modules + 1)
        print folder ": more than " most_modules " modules; split it by subject"
}
/^#include "/ {
    split($0, quoted, "\"")
    if (FILENAME ~ /^include\// && quoted[2] !~ /^weft\//) print FILENAME ": a public header includes " quoted[2]
    if (layer != "" && !may_use(layer, home(quoted[2]))) print FILENAME ": " layer " may not include " quoted[2]
}
/^namespace [a-z]/ { namespace = $2 }
FILENAME ~ /\.hpp$/ && /^(class|struct|enum class) [A-Za-z]+ .*\{/ {
    type = namespace "::" ($1 == "enum" ? $3 : $2)
    if (type in header) print FILENAME ": " type " is also defined in " header[type]
    header[type] = FILENAME
}
layer == "app" && /CLI\/|<iostream>|<cstdio>|fmt::print/ { print FILENAME ": app neither parses flags nor prints" }
FILENAME ~ /\.cpp$/ && /^[^ \/#}]/ && match($0, /(^|[ *&])[A-Z][A-Za-z]*::~?[A-Za-z_]+\(/) && substr($0, 1, RSTART) !~ /[=({]/ {
    class = substr($0, RSTART, RLENGTH)
    gsub(/^[ *&]|::.*/, "", class)
    key = layer SUBSEP class
    if (key in source && source[key] != FILENAME && !told[key, FILENAME]++)
        print FILENAME ": " class " also has methods in " source[key]
    if (!(key in source)) source[key] = FILENAME
}
