#compdef stridescope-cli

local -a choices command
(( CURRENT > 2 )) && command=($words[2])
[[ $words[2] == (run|explain|compile) && $words[3] != -* ]] && (( CURRENT > 3 )) && command+=($words[3])
if [[ $PREFIX == -* ]]; then
    choices=($($words[1] $command --help 2>/dev/null | grep -E '^ +-' | cut -c1-30 | grep -oE -- '--[a-z-]+'))
elif (( CURRENT == 2 )); then
    choices=($($words[1] --help | sed -n '/^Subcommands:/,$s/^  \([a-z-]*\) .*/\1/p'))
elif [[ $words[2] == (run|explain|kernel) ]] && (( CURRENT == 3 )); then
    choices=($($words[1] experiments | sed -n 's/^  \([a-z-]*\) .*/\1/p'))
fi
compadd -a choices || _files
