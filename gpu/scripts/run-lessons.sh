#!/usr/bin/env bash
# run-lessons.sh FOLDER [WORD]: builds the lessons in FOLDER, runs them on this machine's GPU, and
# compares each with its committed simulator trace. Ends with a table.
# shellcheck source=gpu/scripts/lessons.sh
source gpu/scripts/lessons.sh
build=$1
select_lessons "$2"
require_toolkit run \
    'Nothing was run. To record on another machine, such as Colab or a cluster, use:' \
    "  build/warpstep export ${programs[0]} -o FOLDER"

case ${GPU_ARCH:-$gpu_arch} in
gfx[6-9]*) gpu_lanes=64 ;;
*) gpu_lanes=32 ;;
esac

fits_this_gpu() {
    (($(lesson_lanes "$1") <= gpu_lanes))
}

# run_lesson PROGRAM FOLDER: prints what happens, and sets `result` for the table.
run_lesson() {
    local reference=${1%/*}/program.trace folder=$2 status same
    if [[ ! -x $folder/program ]]; then
        cat "$folder/build.log"
        result='FAILED: it did not build'
        return 1
    fi
    run_recorded "$folder" "$reference" "$folder/hardware.trace" 2>&1
    status=$?
    result='FAILED: no trace'
    [[ -f $folder/hardware.trace ]] || return 1
    echo
    "$support/trace-tool" diff ${ALL_ROWS:+--all} "$reference" "$folder/hardware.trace" 2>&1 |
        tee "$folder/diff.log"
    same=${PIPESTATUS[0]}
    result=$(tail -n 1 "$folder/diff.log")
    ((status == 0)) || result="FAILED: exit status $status; $result"
    if uses_subset_headers "$1"; then result+=" (through warpstep's subset headers)"; fi
    ((status == 0 && same == 0))
}

echo "Building with $compiler ${target_flags[0]}"
build_support "$build/support"
for program in "${programs[@]}"; do
    if compiler_takes "$program" && fits_this_gpu "$program"; then
        in_parallel build_lesson "$program" "$build/$(lesson_name "$program")"
    fi
done
wait

table=() matched=0 failed=0 skipped=0
for program in "${programs[@]}"; do
    name=$(lesson_name "$program")
    if ! compiler_takes "$program"; then
        result="skipped: it needs an NVIDIA GPU"
        ((++skipped))
    elif fits_this_gpu "$program"; then
        printf '\n======== %s\n' "$name"
        if run_lesson "$program" "$build/$name"; then ((++matched)); else ((++failed)); fi
    else
        result="skipped: it needs 64-lane warps, and this GPU's have $gpu_lanes"
        ((++skipped))
    fi
    table+=("$name" "$result")
done
printf '\n%-28s%s\n' lesson result
printf '%-28s%s\n' "${table[@]}"
echo "$matched match, $failed fail, $skipped skipped. Hardware traces: $build/LESSON/hardware.trace"
((failed == 0))
