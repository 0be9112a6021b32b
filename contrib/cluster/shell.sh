# shellcheck shell=bash
# The `shell` command.

SHELL_HOST="head"
SHELL_USER=user
SHELL_COMMAND=(bash)

# Runs as the cluster's user, since only that user can tell whether the folder is writable.
# shellcheck disable=SC2016
START_IN_WRITABLE_FOLDER='{ cd -- "$1" 2>/dev/null && [[ -w . ]]; } || cd; unset OLDPWD; exec -- "${@:2}"'

cluster_shell() {
    local user uid gid home=$SHARED_FOLDER
    require_up
    is_running "$SHELL_HOST-anchor" "$SHELL_HOST" || die "$SHELL_HOST is dead; run '$0 down' and '$0 up'"
    refresh_products

    case $SHELL_USER in
        user) read -r user uid gid <"$STATE/etc/user" ;;
        colleague) read -r user uid gid <"$STATE/etc/colleague"; home=$COLLEAGUE_HOME ;;
        # Root has its own home, so that it leaves no files that the user cannot replace.
        root) user=root uid=0 gid=0 home=$STATE/root ;;
    esac

    exec_on "$SHELL_HOST" \
        "TERM=${TERM:-dumb}" "LANG=${LANG:-C.UTF-8}" "USER=$user" "HOME=$home" \
        "XDG_STATE_HOME=$home/.local/state" "WEFT_TEST_CLUSTER=$STATE" "WEFT_CLUSTER_NAME=$CLUSTER" \
        setpriv "--reuid=$uid" "--regid=$gid" --init-groups \
        bash --norc -c "$START_IN_WRITABLE_FOLDER" test-cluster "$PWD" "${SHELL_COMMAND[@]}"
}
