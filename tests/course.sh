#!/usr/bin/env bash
# Audits every lesson and exercise of the course, and reports each as cmocka would a test.
set -o pipefail
"${WARPSTEP:-build/warpstep}" audit lessons | sed 's/^ok  */[       OK ] /'
