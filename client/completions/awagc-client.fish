function __awagc_client_words
    set -l current (commandline -ct)
    awagc-client --complete (commandline -opc)[2..] "$current" 2>/dev/null
end
complete -c awagc-client -a '(__awagc_client_words)'
