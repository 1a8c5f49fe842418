#!/usr/bin/env bash
# Measures the peak memory of checking launches of 16 M threads, and fails if one needs more than
# 10 times its buffers plus 100 MB. Needs GNU time.
# usage: race_memory.sh WARPSTEP
set -eu
warpstep=$1 program=$(dirname "$0")/race_memory.cu
buffers_mib=128 status=0
limit_kib=$((10 * buffers_mib * 1024 + 100 * 1000 * 1000 / 1024))
measure() { command time -q -f '%M %e' "$warpstep" run --check-all "$@" 2>&1 | tail -n 1; }

"$warpstep" run "$program" 2>/dev/null # compiles it
printf '%-10s %8s %10s %8s %22s\n' kernel MiB 'x buffers' seconds 'seconds, --no-checks'
for kernel in in_place stencil scattered look_back racy; do
    read -r kib seconds < <(measure "$program" -- $kernel)
    read -r _ unchecked < <(measure --no-checks "$program" -- $kernel)
    tenths=$((kib * 10 / 1024 / buffers_mib))
    printf '%-10s %8d %8d.%d %8s %22s\n' $kernel $((kib / 1024)) $((tenths / 10)) $((tenths % 10)) \
        "$seconds" "$unchecked"
    ((kib <= limit_kib)) || status=1
done
exit $status
