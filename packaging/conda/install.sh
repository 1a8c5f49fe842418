#!/bin/sh
# Installs warpstep in a new folder, with the compilers and libraries that it needs, which come from
# conda-forge. It needs no root. This runs from the unpacked installer.
set -eu
fail() { echo "install.sh: $1" >&2 && exit 2; }
[ $# = 1 ] || fail "name one new folder, as in: sh $0 ~/warpstep"
here=$(dirname -- "$(realpath -- "$0")")
folder=$(realpath -m -- "$1")

# micromamba would empty a folder that holds an environment.
[ -z "$(ls -A "$folder" 2>/dev/null)" ] ||
    fail "$folder is in use. Name a new folder, or remove that one first."
case $folder in
*[!A-Za-z0-9/._+@-]*) fail "conda's compilers need a path without spaces or other odd characters" ;;
esac
mkdir -p "${folder%/*}/"

# Downloads are unpacked beside the folder, so that files are linked into it and not copied.
MAMBA_ROOT_PREFIX=$(mktemp -d "$folder.XXXXXX")
export MAMBA_ROOT_PREFIX
trap 'rm -rf "$MAMBA_ROOT_PREFIX"' EXIT
trap 'exit 1' INT TERM
cp -R "$here/channel" "$MAMBA_ROOT_PREFIX/channel"
"$here/micromamba" create -y -p "$folder" --override-channels \
    -c "$MAMBA_ROOT_PREFIX/channel" -c conda-forge warpstep
echo "Installed $folder/bin/warpstep"
