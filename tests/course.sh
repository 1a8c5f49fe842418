#!/usr/bin/env bash
# Audits a lesson of each kind, and reports each as cmocka would a test. The whole course, with its
# mutants, takes minutes: see `make audit-course`.
set -o pipefail
"${WARPSTEP:-build/warpstep}" audit --no-mutants lessons/{08,11,17,21,27,31,41}-* |
    sed 's/^ok  */[       OK ] /'
