# shellcheck shell=bash
# Completes weft's commands and options from its own --help, and file names otherwise.

_weft() {
    local program=$1 word=$2 before=$3 choices=
    case $COMP_CWORD:$before:$word in
        1:*) choices=$("$program" --help | awk '/^  / { print $1 }') ;;
        *:--algorithm:*) choices=$("$program" plan --help | sed -n 's/.*One of \([^;]*\);.*/\1/p' | tr -d ,) ;;
        *:--mode:*) choices="allocation jobs" ;;
        *:--model:*) choices="real classic" ;;
        *:--format:*) [[ ${COMP_WORDS[1]} == graph ]] && choices="dot svg" || choices="html csv perfetto wfformat" ;;
        *:--replan:* | *:--history:* | *:--give-back:*) choices="on off" ;;
        *:*:-*) choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -En 's/^  (-.,)?(--[a-z-]+).*/\2/p') ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _weft weft
