# Tests. Unit tests run twice, the second time under AddressSanitizer and UBSan.

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZED := $(BUILD)/sanitized
FUZZ_SECONDS ?= 600
FUZZ ?= $(notdir $(FUZZ_TESTS))
in_build = $(patsubst $(BUILD)/%,$(1)/%,$(2))

# stb_ds's hash shifts bytes into the sign bit, which both compilers define.
$(BUILD)/sim/base.o: override CFLAGS += -fno-sanitize=shift-base

.PHONY: test test-programs sanitized-programs fuzz
test:
	@$(call set_up,build test)
	@echo "Building the tests"
	@$(MAKE) $(IN_PARALLEL) test-programs
	@WARPSTEP=$(BUILD)/warpstep WARPSTEP_CACHE=$${WARPSTEP_CACHE:-$$(cd $(BUILD) && pwd)/test-cache} \
	    bash tests/run.sh $(BUILD)/test-logs $(JOBS) $(SYSTEM_TESTS) $(TEST_SCRIPTS) \
	    $(call in_build,$(SANITIZED),$(UNIT_TESTS) $(FUZZ_TESTS)) $(UNIT_TESTS)

test-programs: all $(UNIT_TESTS) $(SYSTEM_TESTS) sanitized-programs

# clang without optimisation builds these in under half of gcc's time. They also stand in for a
# processor without AVX2.
sanitized-programs:
	@$(MAKE) --no-print-directory BUILD=$(SANITIZED) CC=clang-19 \
	    CFLAGS="-O0 -gline-tables-only -DWARPSTEP_PORTABLE $(SANITIZERS)" \
	    $(call in_build,$(SANITIZED),$(UNIT_TESTS) $(FUZZ_TESTS))

# libFuzzer on each parser (FUZZ=NAME picks one). `make test` tries the same entries briefly.
fuzz:
	@$(call set_up,build test)
	@$(MAKE) $(IN_PARALLEL) BUILD=$(BUILD)/fuzz CC=clang-19 LDFLAGS=-fsanitize=fuzzer \
	    CFLAGS="-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link" $(FUZZ:%=$(BUILD)/fuzz/tests/fuzz/%)
	@for name in $(FUZZ); do \
	    found=$(BUILD)/fuzz/corpus/$$name && mkdir -p $$found && \
	    $(BUILD)/fuzz/tests/fuzz/$$name -max_total_time=$(FUZZ_SECONDS) -timeout=20 \
	        -artifact_prefix=$(BUILD)/fuzz/$$name- $$found tests/fuzz/$$name || exit; \
	done
