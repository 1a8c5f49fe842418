# fish completion. Commands, options and their values come from warpstep's --help.

function __warpstep_choices
    set -l words (commandline -opc)
    if test (count $words) -eq 1
        warpstep --help | string replace -rf '^  ([a-z]+)  +' '$1\t'
        return
    end
    set -l help (warpstep $words[2] --help 2>/dev/null | string replace -rf '^  (-.,|   ) --' -- '--')
    if string match -q -- '-*' (commandline -ct)
        string replace -r -- ' .*' '' $help
    else
        string match -e -- "$words[-1] " $help | string match -rg '^\S+ (\S+\|\S+)' | string split '|'
    end
end

complete -c warpstep -n __fish_use_subcommand -f
complete -c warpstep -a '(__warpstep_choices)'
