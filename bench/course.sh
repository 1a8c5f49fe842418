#!/bin/bash
# Times `check` on each exercise's solution, and `grade` on a download of 200 mixed submissions.
# usage: course.sh [check|grade]
set -eu
warpstep=${WARPSTEP:-build/warpstep} what=${1:-check grade} status=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export WARPSTEP_CACHE=$work/cache WARPSTEP_WORK=$work/none

# timed LABEL LIMIT-IN-SECONDS COMMAND...
timed() {
    local label=$1 limit=$2 start=${EPOCHREALTIME/[.,]/} verdict=''
    shift 2
    "$@" >"$work/log" 2>&1 || verdict='  FAILED'
    local milliseconds=$(((${EPOCHREALTIME/[.,]/} - start) / 1000))
    ((milliseconds < limit * 1000)) || verdict+="  over $limit s"
    printf '%-44s %4d.%02d s%s\n' "$label" $((milliseconds / 1000)) $((milliseconds % 1000 / 10)) "$verdict"
    [[ -z $verdict ]] || status=1
}

if [[ $what == *check* ]]; then
    # As for a learner: the headers have been compiled once, and the answer is new.
    "$warpstep" check scan-any-size lessons/12-scan-any-size/exercise/starter.cu >/dev/null || true
    for solution in lessons/*/exercise/solution.*; do
        timed "check ${solution%/exercise/*}" 3 "$warpstep" check "${solution%/*}" "$solution"
    done
    timed 'check a scan with blocks of 1,024' 30 \
        "$warpstep" check scan-any-size tests/answers/scan-any-size/shuffles-1024.cu
fi

if [[ $what == *grade* ]]; then
    answers=(lessons/12-scan-any-size/exercise/{solution,starter}.cu tests/answers/scan-any-size/*)
    for ((student = 0; student < 200; student++)); do
        answer=${answers[student % ${#answers[@]}]}
        folder=$work/class/student${student}_${student}_assignsubmission_file
        mkdir -p "$folder"
        { cat "$answer" && echo "int student_$student;"; } >"$folder/scan.${answer##*.}"
        # Some have a header of their own, some a slip, and some are packed.
        case $((student % 11)) in
        0) echo '#include "mine.h"' >>"$folder/scan.${answer##*.}" && echo '#pragma once' >"$folder/mine.h" ;;
        1) echo 'int slip' >>"$folder/scan.${answer##*.}" ;;
        2) tar -czf "$folder/hw.tgz" -C "$folder" --remove-files "scan.${answer##*.}" ;;
        esac
    done
    tar -czf "$work/class.tgz" -C "$work/class" .
    timed 'grade 200 submissions' 180 \
        "$warpstep" grade scan-any-size "$work/class.tgz" -o "$work/grades" --jobs 2
    cut -d, -f3,5 "$work/grades/grades.csv" | tail -n +2 | sort | uniq -c
fi
exit "$status"
