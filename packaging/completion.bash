# Completes stridescope and stridescope-cli from their own help, so it cannot fall behind them.

_stridescope() {
    local program=${COMP_WORDS[0]} current=${COMP_WORDS[COMP_CWORD]} words=
    local -a command=()
    if [[ $program == *-cli ]] && ((COMP_CWORD > 1)); then
        command=("${COMP_WORDS[1]}")
        if [[ ${COMP_WORDS[1]} =~ ^(run|explain|compile|step)$ && ${COMP_WORDS[2]} != -* ]] && ((COMP_CWORD > 2)); then
            command+=("${COMP_WORDS[2]}")
        fi
    fi
    if [[ $current == -* ]]; then
        words=$("$program" "${command[@]}" --help 2>/dev/null | grep -E '^ +-' | cut -c1-30 |
            grep -oE -- '--[a-z-]+')
    elif [[ $program == *-cli ]] && ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n '/^Subcommands:/,$s/^  \([a-z-]*\) .*/\1/p')
    elif [[ ${command[*]} =~ ^(run|explain|kernel)$ ]] && ((COMP_CWORD == 2)); then
        words=$("$program" experiments | sed -n 's/^  \([a-z-]*\) .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _stridescope stridescope stridescope-cli
