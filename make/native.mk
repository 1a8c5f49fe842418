# Big runs: the native tier against the interpreter and a GPU, and benchmarks. See docs/big-runs.md.

NATIVE_BATCHES ?= $(shell seq 0 40 600)
NATIVE_SOURCES := $(foreach first,$(NATIVE_BATCHES),$(addprefix $(BUILD)/random/, \
    kernels-$(first).cu objects-$(first).cu objects-$(first)-other.cu))

.PHONY: check-native bench-big bench-history
check-native: all $(NATIVE_SOURCES)
	@sh tests/native.sh $(BUILD)/warpstep $$(find tests/programs -name parts -prune -o \
	    -name libraries -prune -o \( -name '*.cu' -o -name '*.hip' \) -print | sort)
	@for first in $(NATIVE_BATCHES); do \
	    for kind in kernels objects; do \
	        $(BUILD)/warpstep run -w --check-budget 0 $(BUILD)/random/$$kind-$$first.cu \
	            $$([ $$kind = kernels ] || echo $(BUILD)/random/$$kind-$$first-other.cu) 2>/dev/null; \
	    done >$(BUILD)/random/native; \
	    sed -n "$$((first + 1)),+39p;$$((first + 641)),+39p" tests/random/recorded.txt | \
	        diff - $(BUILD)/random/native || exit 1; \
	done
	@echo "The random kernels agree with the recording"

bench-big: all
	@bash bench/big_runs.sh $(BUILD)/warpstep

bench-history: all
	@$(call set_up,bench)
	@bash bench/history.sh $(BUILD)/warpstep
