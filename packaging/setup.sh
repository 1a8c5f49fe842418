#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing for some jobs.
# usage: setup.sh [--list] simulate|libraries|build|test|browser|node|lint|vendor|deb|bench...
set -eu

packages_for() {
    case $1 in
    simulate) echo clang-19 llvm-19 gcc libomp-19-dev ;;
    libraries) echo libthrust-dev libcub-dev libcu++-dev libopenblas0-serial ;;
    build)
        packages_for simulate
        packages_for libraries
        echo make libc6-dev llvm-19-dev zlib1g-dev libzstd-dev libncurses-dev libjansson-dev \
            libcmark-gfm-dev libcmark-gfm-extensions-dev libstb-dev libarchive-dev
        ;;
    test)
        echo libcmocka-dev libclang-rt-19-dev bubblewrap tmux g++ cmake procps zip libtrilinos-kokkos-dev
        echo python3-ipykernel python3-jupyter-client
        packages_for browser
        ;;
    browser) echo chromium fonts-dejavu-core && packages_for node ;;
    node) command -v npm >/dev/null || echo nodejs npm ;;
    lint)
        echo libcmocka-dev opencl-c-headers clang-format-19 clang-tidy-19 shellcheck mypy flake8 \
            python3-ipython
        packages_for node
        ;;
    vendor) echo hipcc libamdhip64-dev ;;
    deb) echo dpkg-dev ;;
    bench) echo time ;;
    *) echo "setup.sh: there is no job named $1" >&2 && exit 2 ;;
    esac
}

wanted=
for job in "$@"; do
    [ "$job" = --list ] || wanted="$wanted $(packages_for "$job" | xargs)"
done
if [ "${1-}" = --list ]; then
    echo "$wanted" | xargs
    exit
fi

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. There, this job needs:$wanted" >&2
    exit
fi

missing=
for package in $wanted; do
    state=$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) || true
    case "$state/$missing " in
    installed* | *" $package "*) ;;
    *) missing="$missing $package" ;;
    esac
done
[ -n "$missing" ] || exit 0

echo "Installing with apt-get:$missing" >&2
as_root=
if [ "$(id -u)" != 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null || ! sudo true; then
        echo "That needs root. Ask for this to be run: apt-get install$missing" >&2
        echo "Or install without root, as docs/install.md says." >&2
        exit 1
    fi
fi

$as_root apt-get -q update >&2 || echo "Going on with the package lists that are here." >&2
if ! apt-cache show clang-19 >/dev/null 2>&1; then
    echo "This release has no clang-19. \`make conda\` builds an installer that brings its own:" \
        "see docs/install.md." >&2
    exit 1
fi
# shellcheck disable=SC2086 # a list of words
$as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -q install -y --no-install-recommends $missing >&2 </dev/null
