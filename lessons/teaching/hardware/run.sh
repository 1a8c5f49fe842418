#!/bin/bash
# Part of the folder that `warpstep audit --export` writes. Usage: run.sh build|run
set -u
goal=${1:-run}
# shellcheck source=gpu/scripts/toolkit.sh
source gpu/scripts/toolkit.sh
require_toolkit "$goal"

compile() {
    "$compiler" "${target_flags[@]}" "${source_flags[@]}" -Iinclude "exercises/$1/main.cu" \
        -o "build/$1" >"build/$1.log" 2>&1
}

compare() {
    local name=$1 cases=0 file
    [[ -x build/$name ]] || { cat "build/$name.log" && return 1; }
    for file in "exercises/$name"/case-*; do
        [[ $goal == run ]] || break
        # Loading a kernel on first use would wait for one that is already running.
        CUDA_MODULE_LOADING=EAGER timeout "$TIME_LIMIT" "build/$name" "$file" ||
            { echo "$file ended with status $?" && return 1; }
        cases=$((cases + 1))
    done
    [[ $goal == run ]] && echo "same as the simulator in $cases cases" || echo built
}

report() {
    local result
    if result=$(compare "$1" 2>&1); then
        printf 'ok    %-24s %s\n' "$1" "${result##*$'\n'}"
    else
        printf 'FAIL  %s\n%s\n' "$1" "$result"
    fi >"build/$1.result"
}

rm -rf build
mkdir build || exit 2
for step in compile report; do
    for folder in exercises/*; do in_parallel "$step" "${folder##*/}"; done
    wait
done
cat build/*.result
! grep -q '^FAIL' build/*.result
