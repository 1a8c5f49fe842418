#!/usr/bin/env bash
# run.sh FOLDER SOURCE [ARGUMENT...]: builds a benchmark in FOLDER for this machine's GPU, and runs it.
# shellcheck source=gpu/scripts/toolkit.sh
source gpu/scripts/toolkit.sh
require_toolkit run 'Without a GPU, "warpstep run gpu/bench/small.cu" checks the same kernels.'
program=$1/bench-gpu
source=$2
mkdir -p "$1" || exit 2
shift 2

# The recorder's cap on registers and its unfused arithmetic have no place in a measurement.
flags=()
for flag in "${target_flags[@]}" "${source_flags[@]}"; do
    [[ $flag == -maxrregcount=* || $flag == -fmad=false ]] || flags+=("$flag")
done
"$compiler" "${flags[@]}" "$source" -o "$program" || exit 2
echo "Built by ${compiler##*/} for ${GPU_ARCH:-$gpu_arch}; driver $gpu_driver"
exec "$program" "$@"
