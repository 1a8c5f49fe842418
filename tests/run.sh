#!/usr/bin/env bash
# Runs test programs side by side, shows the output of those that fail, and counts the tests.
# usage: run.sh LOG_FOLDER JOBS PROGRAM...
set -u
logs=$1 jobs=$2
shift 2

run_one() {
    local log=$logs/${1//\//-} start=$SECONDS passed failed status
    timeout -k 10 600 "$1" >"$log.log" 2>&1 </dev/null
    status=$?
    passed=$(grep -ac '^\[       OK \]' "$log.log")
    failed=$(grep -a '^\[  FAILED  \]' "$log.log" | grep -av 'test(s)' | sort -u | wc -l)
    # A program that crashes, or reports no test, counts as one failure.
    ((failed == 0 && (status != 0 || passed == 0))) && failed=1
    echo "$passed $failed" >"$log.count"
    if ((failed)); then
        grep -av '^\[ RUN      \]\|^\[       OK \]' "$log.log" | tail -n 60
        printf 'FAILED %s: %d of %d; see %s\n' "$1" "$failed" $((passed + failed)) "$log.log"
    else
        printf 'ok     %s (%d, %d s)\n' "$1" "$passed" $((SECONDS - start))
    fi
}

rm -rf "$logs"
mkdir -p "$logs"
export logs
export -f run_one
# Tests that run make themselves must not take part in the one that started us.
unset MAKEFLAGS MAKELEVEL MFLAGS
# shellcheck disable=SC2016 # the inner shell expands it
printf '%s\0' "$@" | xargs -0 -n 1 -P "$jobs" bash -c 'run_one "$0"' || exit
cat "$logs"/*.count | awk '{ passed += $1; failed += $2 }
    END { print passed " passed, " failed " failed"; exit failed > 0 }'
