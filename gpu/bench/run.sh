#!/usr/bin/env bash
# run.sh FOLDER [POWER...]: builds the benchmark in FOLDER for this machine's GPU, and runs it.
# shellcheck source=gpu/scripts/toolkit.sh
source gpu/scripts/toolkit.sh
require_toolkit run 'Without a GPU, "warpstep run gpu/bench/small.cu" checks the same kernels.'
program=$1/bench-gpu
mkdir -p "$1" || exit 2
shift

# The recorder's cap on registers has no place in a measurement.
flags=()
for flag in "${target_flags[@]}" "${source_flags[@]}"; do
    [[ $flag == -maxrregcount=* ]] || flags+=("$flag")
done
"$compiler" "${flags[@]}" gpu/bench/main.cu -o "$program" || exit 2
echo "Built by ${compiler##*/} for ${GPU_ARCH:-$gpu_arch}; driver $gpu_driver"
exec "$program" "$@"
