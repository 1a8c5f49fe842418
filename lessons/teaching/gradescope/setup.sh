#!/bin/sh
# Gradescope runs this once, as root, when it builds the autograder's image.
set -eu
cd "$(dirname "$0")"
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    build-essential clang-19 llvm-19 llvm-19-dev libncurses-dev libjansson-dev libmd4c-dev \
    libstb-dev bubblewrap
make -C warpstep -j"$(nproc)" all
