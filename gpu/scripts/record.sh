#!/usr/bin/env bash
# record.sh check|build|run: in an exported folder, builds the program for this machine's GPU; `run`
# also runs it in the current folder, and compares its trace with the simulator's. `check` only
# looks for a GPU and a toolkit. Exit status: 0 for a match, 1 for a difference, 2 for no answer.
goal=$1
started_in=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit 2
root=$PWD
# shellcheck source=gpu/scripts/toolkit.sh
source gpu/scripts/toolkit.sh

if [[ $goal == check ]]; then
    require_toolkit run 'To record on another machine, use: warpstep export FILE... -o FOLDER'
    exit
fi
require_toolkit "$goal" 'Copy this folder to a machine that has both; README.md says how.'
# shellcheck source=/dev/null
source ./program.sh

rm -rf build
build_support build/support
cp -R source build/source || exit 2
build_recorded build simulator.trace || fail 'The program did not build.'
if [[ $goal == build ]]; then
    echo "Built build/program with ${compiler##*/} ${target_flags[0]}."
    exit
fi

(cd "$started_in" &&
    run_recorded "$root/build" "$root/simulator.trace" "$root/hardware.trace" "${ARGUMENTS[@]}")
[[ -f hardware.trace ]] || exit 2
echo
exec "$support/trace-tool" diff ${ALL_ROWS:+--all} simulator.trace hardware.trace
