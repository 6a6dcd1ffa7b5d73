# The commands and flags come from the program's own help, so they cannot fall behind it.
function __awagc_client_words
    set -l help (awagc-client --help (commandline -opc | string match -r '^[a-z]+$') 2>/dev/null)
    if string match -q -- '-*' (commandline -ct)
        string replace -rf '^  (?:-.,)?(--[a-z-]+)(?: [A-Z]+)? +(.*)' '$1\t$2' -- $help
    else
        string replace -rf '^  ([a-z]+)  +(.*)' '$1\t$2' -- $help
    end
end
complete -c awagc-client -a '(__awagc_client_words)'
