# Formatting, static analysis, and a build without warnings under both compilers.
# `make tidy/cli/run.c` analyses one file.

SOURCE_FOLDERS = $(wildcard bench cli debugger gpu lessons packaging sim tests tui web)
files_named = $(shell find $(SOURCE_FOLDERS) -type f \( $(1:%=-name '%' -o) -false \) | sort)
# Test programs say what they expect in comments, which must stay on their lines.
FORMATTED = $(filter-out tests/programs/%,$(call files_named,*.c *.h *.cu *.cuh *.hip *.cpp *.hpp))
C_FILES = $(filter-out tests/programs/%,$(call files_named,*.c))
SCRIPTS = $(call files_named,*.sh *.bash) .ci/run

.PHONY: lint format check-format check-scripts check-warnings tidy objects
lint:
	@$(call set_up,build lint)
	@$(MAKE) $(IN_PARALLEL) -k --output-sync check-format check-scripts check-warnings tidy
	@echo "lint: clean"

format:
	@clang-format-19 -i $(FORMATTED)

check-format:
	@clang-format-19 --dry-run --Werror $(FORMATTED)

check-scripts:
	@shellcheck -x $(SCRIPTS)

check-warnings:
	@$(MAKE) BUILD=$(BUILD)/gcc CC=gcc CFLAGS="-O2 -Werror" objects
	@$(MAKE) BUILD=$(BUILD)/clang CC=clang-19 CFLAGS="-O0 -Werror" objects all

objects: $(LIBRARY_OBJECTS) $(HOST_OBJECTS) $(TEST_SUPPORT) $(TEST_PROGRAMS:=.o) $(BUILD)/cli/main.o

tidy:
	@$(MAKE) $(C_FILES:%=tidy/%)

tidy/sim/runtime/host/%: PROJECT_FLAGS += -D_GNU_SOURCE
tidy/%:
	@clang-tidy-19 --quiet $* -- $(PROJECT_FLAGS) $(LLVM_FLAGS) -fno-caret-diagnostics
