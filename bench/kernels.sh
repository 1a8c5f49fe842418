#!/bin/bash
# Times the kernels of bench/kernels with and without checks, at ten times the threads, and under
# Oclgrind if it is installed. usage: bench/kernels.sh [WARPSTEP]
set -euo pipefail
warpstep=$(realpath "${1:-build/warpstep}")
cd "$(dirname "$0")/kernels"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Prints the checksum and the seconds of the median of five runs, and its peak memory in KiB.
measure() {
    for _ in 1 2 3 4 5; do
        line=$(/usr/bin/time -f %M -o "$scratch/memory" "$warpstep" run --check-all driver.cu "$@" \
            2>"$scratch/errors") || { cat "$scratch/errors" >&2 && return 1; }
        echo "$line $(cat "$scratch/memory")"
    done | sort -g -k2 | sed -n 3p
}

has_peer=false
if command -v oclgrind >/dev/null && cc -O2 opencl.c -lOpenCL -o "$scratch/opencl"; then
    has_peer=true
else
    echo "Oclgrind is left out. It needs the packages oclgrind and ocl-icd-opencl-dev." >&2
fi

for work in "blend 524288" "reduce 262144" "sort 32768" "transpose 262144" "bodies 16384" \
    "escape 65536" "count 262144"; do
    read -r name threads <<<"$work"
    read -r checksum checked memory < <(measure -- "$name" "$threads")
    read -r _ unchecked _ < <(measure --no-checks -- "$name" "$threads")
    read -r _ larger larger_memory < <(measure -- "$name" $((threads * 10)))
    expected=$checksum peer=0
    if $has_peer; then
        read -r expected peer < <(oclgrind --data-races --uninitialized "$scratch/opencl" "$name" "$threads" 2>/dev/null)
    fi
    if [ "$checksum" != "$expected" ]; then
        echo "$name: the checksum is $checksum, and Oclgrind's $expected" >&2
        exit 1
    fi
    echo "$name $threads $checked $unchecked $larger $memory $larger_memory $peer"
done | awk '
    BEGIN { printf "%-10s %8s %9s %13s %9s %11s %11s %9s\n", "kernel", "threads", "checked",
            "/ --no-checks", "10x: time", "10x: memory", "Oclgrind", "speed-up" }
    { printf "%-10s %8d %6.1f ms %12.1fx %8.1fx %10.1fx", $1, $2, $3 * 1000, $3 / $4, $5 / $3, $7 / $6
      if ($8) { printf " %8.0f ms %8.0fx", $8 * 1000, $8 / $3; logs += log($8 / $3) }
      print ""; fflush() }
    END { if (logs) printf "%.0fx Oclgrind (geometric mean)\n", exp(logs / NR) }'
