# Each file in make/ holds the rules for one job.
.DEFAULT_GOAL := all
BUILD ?= build

include make/build.mk
include $(filter-out make/build.mk,$(wildcard make/*.mk))
