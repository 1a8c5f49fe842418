#!/usr/bin/env bash
# Runs loops that free what they make for N and 10 N rounds. Fails if the longer takes more than 15
# times the processor time, or 8 MiB more memory. Needs GNU time.
# usage: history.sh WARPSTEP [N]
set -eu
warpstep=$1 n=${2:-20000} program=$(dirname "$0")/history.cu status=0

# Prints the peak in KiB, and the processor time in hundredths of a second.
measure() {
    command time -q -f '%M %U %S' "$warpstep" run "$program" "-DWITH_${1^^}" -- "$@" 2>&1 | tail -n 1 |
        awk '{ printf "%d %d\n", $1, ($2 + $3) * 100 + 0.5 }'
}

printf '%-10s %12s %12s %10s %10s\n' loop "ms, N" "ms, 10 N" "MiB, N" "MiB, 10 N"
for loop in launches waits copies streams events buffers managed variable; do
    # A large variable takes more memory once the checking budget is used up, so both runs pass that.
    if [[ $loop == variable ]]; then rounds=$((5 * n)); else rounds=$n; fi
    measure $loop "$rounds" >/dev/null # so that no compiler counts towards the peak
    read -r short_kib short_time < <(measure $loop "$rounds")
    read -r long_kib long_time < <(measure $loop $((10 * rounds)))
    printf '%-10s %12d %12d %10d %10d\n' $loop $((short_time * 10)) $((long_time * 10)) \
        $((short_kib / 1024)) $((long_kib / 1024))
    ((long_time <= 15 * short_time && long_kib <= short_kib + 8 * 1024)) || status=1
done
exit $status
