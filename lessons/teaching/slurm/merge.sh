#!/bin/sh
# Joins the parts that grade.slurm wrote into RESULTS/grades.csv and RESULTS/feedback.
set -eu
cd -- "${1:?usage: merge.sh RESULTS}"
set -- part-0-of-*
parts=${1##*-of-}
if [ $# -ne 1 ] || [ ! -d "$1" ]; then
    echo "merge.sh: expected one folder called part-0-of-N" >&2
    exit 2
fi

set --
for part in $(seq 0 $((parts - 1))); do
    if [ ! -f "part-$part-of-$parts/grades.csv" ]; then
        echo "merge.sh: part $part has not finished; nothing is merged" >&2
        exit 1
    fi
    set -- "$@" "part-$part-of-$parts"
done

mkdir -p feedback
for folder; do [ ! -d "$folder/feedback" ] || cp -R "$folder/feedback/." feedback; done
{
    head -n 1 "$1/grades.csv"
    for folder; do tail -n +2 "$folder/grades.csv"; done | LC_ALL=C sort
} >grades.csv
echo "Merged $parts parts into grades.csv and feedback."
