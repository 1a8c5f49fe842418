#!/usr/bin/env bash
# Times full-size programs under `warpstep run` beside the same source as plain
# C++ at -O2 on one core. Fails if their outputs differ.
# usage: big_runs.sh WARPSTEP
set -eu
warpstep=$1 program=$(dirname "$0")/big_runs.cu scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
TIMEFORMAT=%2R

g++ -O2 -std=c++17 -ffp-contract=off -x c++ "$program" -o "$scratch/plain"
export WARPSTEP_CACHE=$scratch/cache
"$warpstep" run "$program" &>/dev/null # compiles it, but none of its kernels or loops
printf '%-12s %8s %12s %10s\n' program 'g++ -O2' 'first run' 'next run'
for name in life mandelbrot bitonic waves host; do
    plain=$({ time "$scratch/plain" $name >"$scratch/wanted"; } 2>&1)
    first=$({ time "$warpstep" run "$program" -- $name &>/dev/null; } 2>&1)
    next=$({ time "$warpstep" run "$program" -- $name >"$scratch/got" 2>/dev/null; } 2>&1)
    cmp "$scratch/wanted" "$scratch/got"
    printf '%-12s %8s %12s %10s\n' $name "$plain" "$first" "$next"
done
