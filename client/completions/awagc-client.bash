# shellcheck shell=bash
_awagc_client() {
    mapfile -t COMPREPLY < <(awagc-client --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f 1)
}
complete -o default -F _awagc_client awagc-client
