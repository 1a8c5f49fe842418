#!/usr/bin/env bash
# lesson-times.sh FOLDER [WORD]: builds each lesson's timed.cu in FOLDER, runs it on this machine's
# H100, and writes the medians to timed.h100.txt beside it.
# shellcheck source=gpu/scripts/toolkit.sh
source gpu/scripts/toolkit.sh
build=$1 runs=5
require_toolkit run 'Nothing was timed.'
card=$(nvidia-smi --query-gpu=name --format=csv,noheader | head -n 1)
[[ $card == *H100* ]] || fail "The lessons quote an H100's times, and this is: $card"
version=$("$compiler" --version | sed -n 's/.*release \([0-9.]*\).*/\1/p')
programs=(lessons/*"$2"*/timed.cu)
[[ -f ${programs[0]} ]] || fail "No lesson whose name contains '$2' has a timed.cu."

mkdir -p "$build"
for i in "${!programs[@]}"; do
    rm -f "$build/$i"
    in_parallel "$compiler" -O2 -arch=sm_90 "${programs[i]}" -o "$build/$i"
done
wait

for i in "${!programs[@]}"; do
    for ((run = 0; run < runs; run++)); do
        "$build/$i" || fail "${programs[i]} failed."
    done >"$build/$i.txt"
    {
        echo "# $card, nvcc $version -O2; the median of $runs runs"
        sort -k1,1 -k2,2n "$build/$i.txt" | awk -v runs=$runs 'NR % runs == (runs + 1) / 2'
    } | tee "${programs[i]%.cu}.h100.txt"
done
