#!/bin/sh
# Audits every lesson and exercise of the course.
exec "${WARPSTEP:-build/warpstep}" audit lessons
