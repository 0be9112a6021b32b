# shellcheck shell=bash
# Completes weft's commands and options from its own --help, the names of tasks and parameters, and file names otherwise.

# _weft_offer WORD: offers the lines of its input that start with the word. A name is never expanded, as it is a user's text.
_weft_offer() {
    local line
    COMPREPLY=()
    while IFS= read -r line; do
        [[ $line != "$1"* ]] || COMPREPLY+=("$(printf %q "$line")")
    done
}

# _weft_names PROGRAM WORD [--params]: offers the names in the workflow that the command line has.
_weft_names() {
    local file
    for file in "${COMP_WORDS[@]:2}"; do
        [[ $file =~ \.(yaml|yml|dag)$ && -f $file ]] || continue
        _weft_offer "$2" < <("$1" complete "${@:3}" -- "$file" 2>/dev/null)
        ((${#COMPREPLY[@]} == 0)) || return 0
    done
}

_weft() {
    local program=$1 word=$2 before=$3 choices=
    # Bash splits --flag=value at the sign.
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=
    case $COMP_CWORD:$before:$word in
        1:*) choices=$("$program" --help | awk '/^  / { print $1 }') ;;
        *:--algorithm:*) choices=$("$program" plan --help | sed -n 's/.*One of \([^;]*\);.*/\1/p' | tr -d ,) ;;
        *:--mode:*) choices="auto allocation elastic jobs" ;;
        *:--model:*) choices="real classic" ;;
        *:--format:*) [[ ${COMP_WORDS[1]} == graph ]] && choices="dot svg" || choices="html csv perfetto wfformat" ;;
        *:--replan:* | *:--history:* | *:--give-back:*) choices="on off" ;;
        *:--target:* | *:--force:* | *:--only:*) _weft_names "$program" "$word"; return ;;
        *:--set:*) compopt -o nospace 2>/dev/null; _weft_names "$program" "$word" --params; return ;;
        *:*:-*) choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -En 's/^  (-.,)?(--[a-z-]+).*/\2/p') ;;
        *:--task:* | 2:show:* | 2:shell:* | 2:logs:* | 2:retry:* | *:--follow:* | *:-f:* | *:--failed:*)
            _weft_offer "$word" < <("$program" complete 2>/dev/null)
            return
            ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# Completes the values of sbatch's --dag-* flags, and leaves all else to the completion that sbatch had.
_weft_sbatch() {
    local before=$3
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    case $before in
        --dag-target | --dag-force | --dag-only) _weft_names weft "$2" ;;
        --dag-set) compopt -o nospace 2>/dev/null; _weft_names weft "$2" --params ;;
        *) [[ ! $_weft_other_sbatch ]] || "$_weft_other_sbatch" "$@" ;;
    esac
}

_weft_other_sbatch=$(complete -p sbatch 2>/dev/null | sed -n '/_weft_sbatch/!s/.*-F \([^ ]*\).*/\1/p' || true)
complete -o default -F _weft weft
complete -o default -F _weft_sbatch sbatch
