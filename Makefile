# Each file in make/ holds the rules for one job.
.DEFAULT_GOAL := all
# Not from the environment, where conda's compilers set a variable of this name.
BUILD = build

include make/build.mk
include $(filter-out make/build.mk,$(wildcard make/*.mk))
