# Prints a Slurm configuration file with the settings in $SETTINGS, one a line, merged into it.
# A setting replaces the one with the same key, and `Key=` removes it. A line for a node or a partition changes
# only the keys that it names. Anything new is added at the end.

function key_of(word) {
    return tolower(substr(word, 1, index(word, "=")))
}

function is_record(line) {
    return key_of(line) ~ /^(nodename|partitionname|nodeset)=$/
}

function name_of(line, words) {
    split(line, words, " ")
    return is_record(line) ? key_of(line) substr(words[1], index(words[1], "=") + 1) : key_of(line)
}

function merge_record(line, setting, old, new, old_count, new_count, i, named, merged) {
    old_count = split(line, old, " ")
    new_count = split(setting, new, " ")
    for (i = 2; i <= new_count; i++) named[key_of(new[i])] = 1
    merged = old[1]
    for (i = 2; i <= old_count; i++) if (!(key_of(old[i]) in named)) merged = merged " " old[i]
    for (i = 2; i <= new_count; i++) if (new[i] !~ /=$/) merged = merged " " new[i]
    return merged
}

function apply(setting, name) {
    name = name_of(setting)
    if (!(name in place)) {
        place[name] = ++count
        lines[count] = is_record(setting) ? substr(setting, 1, index(setting " ", " ") - 1) : ""
    }
    if (is_record(setting)) lines[place[name]] = merge_record(lines[place[name]], setting)
    else lines[place[name]] = setting ~ /^[^=]*=$/ ? "" : setting
}

{
    lines[++count] = $0
    place[name_of($0)] = count
}

END {
    total = split(ENVIRON["SETTINGS"], settings, "\n")
    for (n = 1; n <= total; n++) if (settings[n] != "") apply(settings[n])
    for (n = 1; n <= count; n++) print lines[n]
}
