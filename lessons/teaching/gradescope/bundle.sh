#!/bin/sh
# Makes a Gradescope autograder from a checkout of warpstep. It holds the source of warpstep, the
# exercise without its solution, and a secret seed.
set -eu
usage='usage: bundle.sh EXERCISE-FOLDER OUTPUT.zip [POINTS]'
exercise=${1:?$usage} points=${3:-1}
output=$(realpath -- "${2:?$usage}")
here=$(dirname -- "$(realpath -- "$0")")
root=$here/../../..
[ ! -d "$exercise/exercise" ] || exercise=$exercise/exercise
[ -f "$exercise/checks.txt" ] || { echo "bundle.sh: $exercise has no checks.txt" >&2 && exit 2; }
[ -d "$root/make" ] || { echo 'bundle.sh: run the copy in a checkout of warpstep' >&2 && exit 2; }

bundle=$(mktemp -d)
trap 'rm -rf "$bundle"' EXIT
mkdir "$bundle/exercise" "$bundle/warpstep"
for name in checks.txt reference.cpp driver.cu starter.cu starter.hip; do
    [ ! -f "$exercise/$name" ] || cp -- "$exercise/$name" "$bundle/exercise"
done
tar -C "$root" -c Makefile make packaging cli gpu sim tui lessons/course | tar -C "$bundle/warpstep" -x
cp "$here/setup.sh" "$here/run_autograder" "$bundle"
od -An -N8 -tu8 /dev/urandom | tr -d ' ' >"$bundle/seed"
echo "$points" >"$bundle/points"
rm -f "$output"
(cd "$bundle" && zip -qr "$output" .)
echo "Wrote $output. Upload it as the assignment's autograder."
