#!/bin/sh
# Gradescope runs this once, as root, when it builds the autograder's image.
set -eu
cd "$(dirname "$0")"
sh warpstep/packaging/setup.sh build grade
make -C warpstep -j"$(nproc)" all
