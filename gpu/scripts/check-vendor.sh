#!/usr/bin/env bash
# check-vendor.sh FOLDER [WORD]: compiles every lesson, with the recorder, and every tuned kernel
# with hipcc for a 64-lane and a 32-lane AMD target, and with nvcc if it is installed. Runs nothing.
# shellcheck source=gpu/scripts/lessons.sh
source gpu/scripts/lessons.sh
select_lessons "$2"
kernels=()
[[ -n $2 ]] || kernels=(gpu/bench/*.cu)

# shellcheck disable=SC2317 # called through in_parallel
build_kernel() {
    mkdir -p "$2"
    "$compiler" "${target_flags[@]}" "${source_flags[@]}" -I. -c "$1" -o "$2/program" \
        >"$2/build.log" 2>&1
}

# check_with FOLDER COMPILER ARCH...
check_with() {
    local build=$1 source failed=0 lessons=()
    shift
    rm -rf "$build"
    use_compiler "$@"
    build_support "$build/support"
    for source in "${programs[@]}"; do
        if compiler_takes "$source"; then lessons+=("$source"); fi
    done
    for source in "${lessons[@]}"; do in_parallel build_lesson "$source" "$build/$source"; done
    for source in "${kernels[@]}"; do in_parallel build_kernel "$source" "$build/$source"; done
    wait
    for source in "${lessons[@]}" "${kernels[@]}"; do
        [[ ! -f $build/$source/program ]] || continue
        echo "$source does not build with ${compiler##*/}:"
        cat "$build/$source/build.log"
        ((++failed))
    done
    echo "${compiler##*/} ${*:2}: ${#lessons[@]} of ${#programs[@]} lessons and ${#kernels[@]} kernel files, $failed failed"
    ((failed == 0))
}

hipcc=$(find_program hipcc) || fail 'hipcc is missing. On Debian or Ubuntu: apt-get install hipcc'
status=0
check_with "$1/hipcc" "$hipcc" gfx90a gfx1030 || status=1
if nvcc=$(find_program nvcc); then
    check_with "$1/nvcc" "$nvcc" sm_90 || status=1
else
    echo 'nvcc is not installed: skipped'
fi
exit "$status"
