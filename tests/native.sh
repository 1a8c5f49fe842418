#!/bin/sh
# Runs programs with every block checked and then with none, and fails if that changes what they
# print or a finding that needs no checker. Programs with a race may differ, and are passed over.
# usage: native.sh WARPSTEP FILE...
set -u
warpstep=$1 status=0 compared=0
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
kinds='use-after-free|misaligned|host-pointer|barrier-divergence|assert|stack-overflow'

# usage: run NAME OPTION... FILE
run() {
    name=$1
    shift
    "$warpstep" run "$@" </dev/null >"$scratch/$name" 2>"$scratch/$name.errors"
    grep -E "\[($kinds)\]|\[out-of-bounds\].*(past the end|before the start) of [^ ]*\$" \
        "$scratch/$name.errors" >>"$scratch/$name"
}

for file; do
    run checked --check-all "$file"
    grep -q '\[race\]' "$scratch/checked.errors" && continue
    run native --check-budget 0 "$file"
    compared=$((compared + 1))
    diff "$scratch/checked" "$scratch/native" || { echo "$file differs in native code" && status=1; }
done
echo "$compared programs compared"
exit $status
