# bash completion for warpstep. Commands, options and their values come from its --help.

_warpstep() {
    local word=$2 previous=$3 help choices
    if ((COMP_CWORD == 1)); then
        choices=$("$1" --help | awk '/^  [a-z]+  / { print $1 }')
    else
        help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-.,\|   \) --/--/p')
        choices=$(awk -v option="$previous" '$1 == option && gsub(/\|/, " ", $2) { print $2 }' \
            <<<"$help")
        [[ $word == -* ]] && choices=$(cut -d ' ' -f 1 <<<"$help")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _warpstep warpstep
