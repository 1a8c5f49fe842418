#!/usr/bin/env bash
# Times `warpstep run` on a small program, from the command to its exit, beside bare clang compiles
# of the same file's two sides with the same headers.
# usage: startup.sh WARPSTEP [RUNS]
set -eu
export LC_ALL=C
warpstep=$(realpath "$1") runs=${2:-11}
root=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export WARPSTEP_CACHE=$scratch/cache

bare_clang() {
    local common=(clang-19 -std=c++17 -x cuda --cuda-path=/nonexistent -nocudainc -nocudalib
        --cuda-gpu-arch=sm_90 -Xclang -target-sdk-version=12.0 -isystem "$root/sim/include"
        -include cuda_runtime.h -DWARPSTEP_WARP_SIZE=32 -w -O0 -g -c program.cu)
    "${common[@]}" --cuda-host-only -o host.o
    "${common[@]}" --cuda-device-only -emit-llvm -o device.bc
}

unchanged() { "$warpstep" run program.cu; }
changed() { echo "// $EPOCHREALTIME" >>program.cu && unchanged; }
first_ever() { rm -rf cache && unchanged; }

median_ms() {
    local run start
    for ((run = 0; run < runs; run++)); do
        start=${EPOCHREALTIME/./}
        "$1" >/dev/null || return
        echo $((${EPOCHREALTIME/./} - start))
    done >times.txt
    sort -n times.txt | awk '{ time[NR] = $1 } END { printf "%.0f", time[int((NR + 1) / 2)] / 1000 }'
}

# usage: measure LABEL FIRST_LINES
measure() {
    local bare empty edited same
    printf '%b' "$2" | cat - "$root/lessons/11-block-sums/program.cu" >program.cu
    bare=$(median_ms bare_clang)
    empty=$(median_ms first_ever)
    edited=$(median_ms changed)
    same=$(median_ms unchanged)
    printf '%-22s %10s %12s %8s %14.2f %10s\n' "$1" "$bare" "$empty" "$edited" \
        "$((edited * 100 / bare))e-2" "$same"
}

echo "Start-up in ms, median of $runs runs"
printf '%-22s %10s %12s %8s %14s %10s\n' "" "bare clang" "empty cache" changed changed/clang unchanged
measure "C-style" ""
measure "<iostream> <vector>" '#include <iostream>\n#include <vector>\n'
