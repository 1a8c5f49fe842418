#!/bin/sh
# Makes BUILD_FOLDER/warpstep-linux-64.tar.gz, which installs warpstep on any recent Linux with no
# root. It holds a conda channel with our one package, micromamba, and install.sh.
# usage: installer.sh BUILD_FOLDER
set -eu
fail() { echo "make conda: $1" >&2 && exit 1; }

installer=$1/warpstep-linux-64.tar.gz
if [ -f "$installer" ] && [ -z "$(find cli debugger docs gpu lessons make packaging sim tui web \
    -newer "$installer")" ]; then
    echo "$installer is up to date"
    exit
fi

conda=${CONDA:-micromamba}
STB_HEADER=${STB_HEADER:-/usr/include/stb/stb_ds.h}
[ "$(uname -sm)" = "Linux x86_64" ] || fail "the package is built on, and for, Linux on x86-64"
command -v "$conda" >/dev/null ||
    fail "$conda is not installed. Install it, or name another: make conda CONDA=mamba"
[ -f "$STB_HEADER" ] ||
    fail "$STB_HEADER is missing. Install libstb-dev, or name a copy: make conda STB_HEADER=FILE"
STB_HEADER=$(realpath -- "$STB_HEADER")
WARPSTEP_VERSION=$(sed -n 's/^#define WARPSTEP_VERSION "\(.*\)"/\1/p' sim/resources.h)
export STB_HEADER WARPSTEP_VERSION

# Not in the checkout, whose path may have a space: conda's compilers cannot work under one.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$conda" create -y -p "$work/tools" --override-channels -c conda-forge rattler-build micromamba
PATH=$work/tools/bin:$PATH rattler-build build --recipe packaging/conda/recipe.yaml \
    --channel conda-forge --output-dir "$work/output"

mkdir -p "$1" "$work/warpstep-installer/channel"
cp -R "$work/output/linux-64" "$work/output/noarch" "$work/warpstep-installer/channel"
cp "$work/tools/bin/micromamba" packaging/conda/install.sh "$work/warpstep-installer"
tar -C "$work" --owner=0 --group=0 -czf "$work/installer" warpstep-installer
mv "$work/installer" "$installer"
echo "Wrote $installer"
