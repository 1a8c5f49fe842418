#!/usr/bin/env bash
# lesson-traces.sh WARPSTEP FOLDER [WORD]: writes FOLDER/LESSON/program.trace for the lessons.
# shellcheck source=gpu/scripts/lessons.sh
source gpu/scripts/lessons.sh
warpstep=$1 folder=$2
select_lessons "$3"

# These traces are committed, so their limits are lower than an export's.
write_trace() {
    local name
    name=$(lesson_name "$1")
    mkdir -p "$folder/$name"
    "$warpstep" export --trace-only --limits launches=16,blocks=3,cells=1024,history=2048 \
        --warp-size "$(lesson_lanes "$1")" -o "$folder/$name/program.trace" "$1" ||
        echo "$name: no trace was written"
}

failures=$(
    for program in "${programs[@]}"; do in_parallel write_trace "$program"; done
    wait
)
[[ -z $failures ]] || fail "$failures"
