# shellcheck shell=bash
# The commands and flags come from the program's own help, so they cannot fall behind it.
_awagc_client() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} word words commands=()
    COMPREPLY=()
    case $previous in --root | --config | --socket | --rule | --keep-last | --older-than | --limit) return ;; esac
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word =~ ^[a-z]+$ ]] && commands+=("$word")
    done
    words=$(awagc-client --help "${commands[@]}" 2>/dev/null)
    if [[ $current == -* ]]; then
        words=$(grep -oE '^  (-.,)?--[a-z-]+' <<<"$words" | tr , ' ')
    else
        words=$(sed -nE '/^Subcommands:/,/^$/s/^  ([a-z]+) .*/\1/p' <<<"$words")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _awagc_client awagc-client
