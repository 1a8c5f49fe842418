#!/bin/bash
# What estimating costs: the processor time of whole runs of bench/kernels, without and with
# --estimate, which does the work that timing with events does. usage: bench/estimate.sh [WARPSTEP]
set -euo pipefail
warpstep=$(realpath "${1:-build/warpstep}")
cd "$(dirname "$0")/kernels"
TIMEFORMAT='%3U %3S'

# The median of five runs, in milliseconds.
measure() {
    for _ in 1 2 3 4 5; do
        { time "$warpstep" run driver.cu "$@" >/dev/null 2>&1; } 2>&1 | awk '{ print 1000 * ($1 + $2) }'
    done | sort -g | sed -n 3p
}

printf '%-10s %8s %8s %12s\n' kernel threads plain estimated
for work in "blend 524288" "reduce 262144" "sort 32768" "transpose 262144" "bodies 16384" \
    "escape 65536" "count 262144"; do
    read -r name threads <<<"$work"
    echo "$work $(measure -- "$name" "$threads") $(measure --estimate -- "$name" "$threads")"
done | awk '{ printf "%-10s %8d %5d ms %5d ms %.2fx\n", $1, $2, $3, $4, $4 / $3; fflush() }'
