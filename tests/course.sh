#!/usr/bin/env bash
# Audits every lesson and exercise of the course, and reports each as cmocka would a test.
# The mutants take minutes: see `make audit-course`.
set -o pipefail
"${WARPSTEP:-build/warpstep}" audit --no-mutants lessons | sed 's/^ok  */[       OK ] /'
