# shellcheck shell=bash
# Times whole processes.

seconds_for() {
    local start=$EPOCHREALTIME end
    "$@" >output 2>&1 || { tail output >&2; return 1; }
    end=$EPOCHREALTIME
    jq -n "$end - $start"
}

median() { jq --slurp 'sort | .[length / 2 | floor]' "$1"; }
