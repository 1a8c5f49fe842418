# From a fresh clone to the stepper. SETUP=no leaves the system's packages alone.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
set_up = $(if $(filter no,$(SETUP)),:,sh packaging/setup.sh $(1))
# Arguments for a second make, which sees what was just installed and uses every processor.
IN_PARALLEL = --no-print-directory -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
FIRST_PROGRAM := lessons/11-block-sums/program.cu

.PHONY: setup run
setup:
	@$(call set_up,build)

run: setup
	@echo "Building $(BUILD)/warpstep" >&2
	@$(MAKE) $(IN_PARALLEL) all
	@if [ -t 0 ] && [ -t 1 ] && [ "$${TERM:-dumb}" != dumb ]; then view=step; else view=show; fi; \
	    $(BUILD)/warpstep $$view $(FIRST_PROGRAM)
