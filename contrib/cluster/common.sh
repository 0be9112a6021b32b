# shellcheck shell=bash
# Messages and waiting.

FAILURE_STATUS=1

say() {
    printf 'test-cluster: %s\n' "$*" >&2
}

die() {
    say "$*"
    exit 1
}

# This exits with its own status, so that a test suite can skip instead of failing.
unsupported() {
    say "$*"
    FAILURE_STATUS=3
    exit "$FAILURE_STATUS"
}

# wait_until SECONDS COMMAND...
wait_until() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.05
    done
}
