#!/bin/sh
# Makes a Gradescope autograder. It holds warpstep's installer, the exercise without its solution,
# and a secret seed. $INSTALLER names an installer that `make conda` has built already.
set -eu
fail() { echo "bundle.sh: $1" >&2 && exit 2; }
usage='usage: bundle.sh EXERCISE-FOLDER OUTPUT.zip [POINTS]'
exercise=${1:?$usage} points=${3-}
output=$(realpath -- "${2:?$usage}")
here=$(dirname -- "$(realpath -- "$0")")
root=$here/../../..
[ ! -d "$exercise/exercise" ] || exercise=$exercise/exercise
[ -f "$exercise/checks.txt" ] || fail "$exercise has no checks.txt"
[ "${output%.zip}" != "$output" ] || fail "the name of the output, $2, must end in .zip"
case $points in
0* | *[!0-9]*) fail "the points must be a whole number, not $points" ;;
esac
command -v zip >/dev/null || fail 'zip is missing. On Debian or Ubuntu: sudo apt-get install zip'
if [ -z "${INSTALLER-}" ]; then
    [ -d "$root/make" ] || fail 'run the copy in a checkout of warpstep, or set INSTALLER'
    make -s -C "$root" conda
    INSTALLER=$root/build/warpstep-linux-64.tar.gz
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bundle=$work/bundle
mkdir "$bundle"
cp -RL -- "$exercise" "$bundle/exercise"
chmod -R u+w "$bundle/exercise"
(cd "$bundle/exercise" && rm -rf solution solution.cu solution.hip wrong.md)
cp -- "$INSTALLER" "$bundle/warpstep-linux-64.tar.gz"
cp "$here/setup.sh" "$here/run_autograder" "$bundle"
od -An -N8 -tu8 /dev/urandom | tr -d ' ' >"$bundle/seed"
[ -z "$points" ] || echo "$points" >"$bundle/points"
(cd "$bundle" && zip -qr ../bundle.zip .)
mv "$work/bundle.zip" "$output"
echo "Wrote $output. Upload it as the assignment's autograder."
