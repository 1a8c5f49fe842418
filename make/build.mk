# Builds the warpstep program and the test programs. Sources are found by folder.

# A conda environment to build with, in place of the system's compilers and libraries. The program
# then uses that environment's too: see sim/toolchain.h.
ifdef TOOLCHAIN
export PATH := $(TOOLCHAIN)/bin:$(PATH)
LLVM_CONFIG ?= $(TOOLCHAIN)/bin/llvm-config
# On Debian, ncurses brings in the first by itself, and the others are part of the C library.
TOOLCHAIN_LIBRARIES := -ltinfow -liconv -lrt
$(BUILD)/sim/toolchain.o: PROJECT_FLAGS += -DTOOLCHAIN_FOLDER='"$(TOOLCHAIN)"'
endif

LLVM_CONFIG ?= llvm-config-19
export LLVM_CONFIG
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
# A fused multiply-add rounds once, so the compiler must not invent one in a simulated kernel.
PROJECT_FLAGS = -std=gnu11 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -I. -ffp-contract=off \
                -fno-strict-aliasing -fno-math-errno $(WARNINGS)
LLVM_FLAGS = -isystem $(shell $(LLVM_CONFIG) --includedir)
LLVM_LIBRARIES = $(shell $(LLVM_CONFIG) --ldflags --libs)
# The program starts several times sooner with LLVM linked in; the tests link sooner without.
LLVM_LINK ?= static
ifeq ($(LLVM_LINK),static)
$(BUILD)/warpstep: LLVM_LIBRARIES = \
    $(shell $(LLVM_CONFIG) --link-static --ldflags --libs bitreader linker object passes) -lz -lzstd
endif
# libarchive is not here: it would load libxml2 and ICU at every start, so `grade` opens it on demand.
LIBRARIES = -Wl,--as-needed $(LLVM_LIBRARIES) -lstdc++ -lncursesw -ljansson -lcmark-gfm-extensions \
    -lcmark-gfm $(TOOLCHAIN_LIBRARIES) -lz -lresolv -ldl -lm -pthread

LIBRARY_SOURCES := $(filter-out %/main.c,$(wildcard sim/*.c sim/front/*.c sim/front/*/*.c \
    sim/vm/*.c sim/native/*.c sim/estimate/*.c sim/check/*.c sim/check/*/*.c sim/replay/*.c sim/runtime/*.c gpu/trace/*.c \
    gpu/recorder/*.c gpu/tool/*.c sim/inspect/*.c debugger/*.c tui/*.c tui/*/*.c web/*.c \
    lessons/course/*.c cli/*.c))
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
SYSTEM_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/system/*.c))
FUZZ_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
TEST_PROGRAMS := $(UNIT_TESTS) $(SYSTEM_TESTS) $(FUZZ_TESTS)
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

# What the program reads when it runs; see sim/resources.h.
RESOURCES := $(BUILD)/lib/warpstep
RESOURCE_LINKS := $(addprefix $(RESOURCES)/,sim lessons gpu docs web)
# Loaded by each simulated program, so it is never built with our sanitizers.
HOST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard sim/runtime/host/*.c))
RESOURCE_FILES := $(RESOURCE_LINKS) $(RESOURCES)/libhost.so $(RESOURCES)/formulas.bc \
    $(RESOURCES)/toolkit

.PHONY: all clean toolchain
all: $(BUILD)/warpstep

toolchain:
	@command -v $(LLVM_CONFIG) >/dev/null || \
	    { echo "LLVM 19 is not installed. On Debian or Ubuntu, run: make setup" >&2; exit 1; }

$(BUILD)/%.o: %.c | toolchain
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/sim/front/%.o: PROJECT_FLAGS += $(LLVM_FLAGS)
$(BUILD)/tests/%.o: PROJECT_FLAGS += $(LLVM_FLAGS)
# Here loops over lanes are worth vectorising, but neighbouring fields of a struct are not: a wide
# load of two that were just stored one by one makes the CPU wait.
$(BUILD)/sim/vm/%.o $(BUILD)/sim/check/race/%.o: PROJECT_FLAGS += -fno-tree-slp-vectorize
$(HOST_OBJECTS): PROJECT_FLAGS += -D_GNU_SOURCE
$(HOST_OBJECTS): override CFLAGS := -O2 -fPIC -fno-omit-frame-pointer -fno-semantic-interposition \
    -ftls-model=initial-exec $(filter -W%,$(CFLAGS))

$(BUILD)/libwarpstep.a: $(LIBRARY_OBJECTS)
$(BUILD)/libsupport.a: $(TEST_SUPPORT)
$(BUILD)/libwarpstep.a $(BUILD)/libsupport.a:
	@mkdir -p $(@D)
	@$(RM) $@
	@$(AR) rcs $@ $^

# Bitcode for any CPU, which is inlined into the native code of big runs.
$(RESOURCES)/formulas.bc: sim/native/formulas/formulas.c | toolchain
	@mkdir -p $(@D)
	clang-19 $(PROJECT_FLAGS) -O2 -fPIC -Wno-psabi -MMD -MP -MF $(BUILD)/formulas.d -emit-llvm -c $< -o $@

# It has no soname, so that a program records its whole path: see packaging/toolkit.sh.
$(RESOURCES)/libhost.so: $(HOST_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared -pthread $^ -ldl -lm -o $@

$(RESOURCES)/toolkit: packaging/toolkit.sh
	@sh $< $(RESOURCES) $(BUILD)/warpstep

$(RESOURCE_LINKS):
	@mkdir -p $(@D)
	@ln -sfnr $(@F) $@

$(BUILD)/warpstep: $(BUILD)/cli/main.o $(BUILD)/libwarpstep.a | $(RESOURCE_FILES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(TEST_PROGRAMS): %: %.o $(BUILD)/libsupport.a $(BUILD)/libwarpstep.a | $(RESOURCE_FILES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -lcmocka -o $@

clean:
	$(RM) -r $(BUILD)

-include $(LIBRARY_OBJECTS:.o=.d) $(TEST_SUPPORT:.o=.d) $(HOST_OBJECTS:.o=.d) \
    $(TEST_PROGRAMS:=.d) $(BUILD)/cli/main.d $(BUILD)/formulas.d
