#!/bin/sh
# Prints the manual page. The commands' part is their own --help.
# usage: manual.sh WARPSTEP
set -eu
warpstep=$1

# shellcheck disable=SC2016 # an awk program
to_roff='
    { gsub(/\\/, "\\e"); gsub(/-/, "\\-"); gsub(/`/, "") }
    sub(/^Usage: /, "") { print ".B " $0; next }
    /^$/ { next_break = 1; next }
    /^Options:/ { options = 1; next }
    /^Example:/ { options = 0; print ".PP\nExample:"; example = 1; next }
    example { sub(/^ +/, ""); print ".B " $0; next }
    options && /\\-\\-help/ { next }
    options && /^  (\\-.,|   ) \\-/ {
        sub(/^ +/, ""); split($0, parts, /  +/); print ".TP\n.B " parts[1]; $0 = parts[2]
    }
    !options && next_break { print ".PP"; next_break = 0 }
    !options && /^ / { print ".br" }
    options { sub(/^ +/, "") }
    $0 != "" { print "\\&" $0 }'

cat <<END
.TH WARPSTEP 1 "" "$("$warpstep" --version)" "User Commands"
.SH NAME
warpstep \\- run, step through and check CUDA and HIP programs without a GPU
.SH SYNOPSIS
.B warpstep
.I COMMAND
.RI [ OPTION ...]
.RI [ ARGUMENT ...]
.SH DESCRIPTION
.B warpstep
runs an ordinary .cu or .hip file on a simulated GPU, explains its mistakes, lets you step through
its kernels forwards and backwards, and compares the run with one on real hardware.
.SH COMMANDS
END
for command in $("$warpstep" --help | awk '/^  [a-z]+  / { print $1 }'); do
    echo ".SS $command"
    "$warpstep" "$command" --help | awk "$to_roff"
done
cat <<'END'
.SH ENVIRONMENT
.TP
.B WARPSTEP_CACHE
The folder for compiled programs. The default is warpstep in $XDG_CACHE_HOME or ~/.cache.
.TP
.B WARPSTEP_CACHE_MIB
The size that the cache is kept under. The default is 512.
.TP
.B WARPSTEP_CLANG
The command that runs clang 19. The default is clang\-19.
.TP
.B WARPSTEP_OPTIONS
Options of run, for a program that was built under with and is started alone.
.TP
.B WARPSTEP_RESOURCES
The folder of headers and lessons. The default is the nearest lib/warpstep above the program.
.TP
.B NO_COLOR
If set, there is no colour.
.SH SEE ALSO
The full manual is in lib/warpstep/docs, under the prefix where warpstep is installed.
END
