#!/bin/sh
# Gradescope runs this once, as root, when it builds the autograder's image.
set -eu
umask 022
cd "$(dirname "$0")"
tar -xzf warpstep-linux-64.tar.gz
sh warpstep-installer/install.sh /opt/warpstep
# An answer may have to run without a sandbox, and must not find the course's solutions.
chmod 700 /opt/warpstep/lib/warpstep
/opt/warpstep/bin/warpstep doctor
