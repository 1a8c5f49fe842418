# The native tier against the interpreter and against a GPU. See docs/big-runs.md.

NATIVE_BATCHES ?= $(shell seq 0 40 600)

.PHONY: check-native
check-native: all $(NATIVE_BATCHES:%=$(BUILD)/random/%.cu)
	@sh tests/native.sh $(BUILD)/warpstep $$(find tests/programs -name parts -prune -o \
	    \( -name '*.cu' -o -name '*.hip' \) -print | sort)
	@for first in $(NATIVE_BATCHES); do \
	    tail -n +$$((first + 1)) tests/random/recorded.txt | head -n 40 >$(BUILD)/random/expected; \
	    $(BUILD)/warpstep run --check-budget 0 $(BUILD)/random/$$first.cu 2>/dev/null | \
	        diff $(BUILD)/random/expected - || exit 1; \
	done
	@echo "The random kernels agree with the recording"
