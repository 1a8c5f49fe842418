# clang's plug-in: see sim/front/plugin/loops.hpp. clang loads it, so it has none of our sanitizers.

PLUGIN_SOURCES := $(wildcard sim/front/plugin/*.cpp)
PLUGIN_FLAGS = -std=c++17 -I. -fno-exceptions -Wall -Wextra $(filter -Werror,$(CFLAGS)) $(LLVM_FLAGS)

# As one unit, since nearly all of the time goes into reading LLVM's headers.
$(RESOURCES)/loops.so: $(PLUGIN_SOURCES) sim/front/plugin/loops.hpp sim/runtime/hot_loops.h | toolchain
	@mkdir -p $(@D)
	printf '#include "%s"\n' $(PLUGIN_SOURCES) | \
	    clang++-19 $(PLUGIN_FLAGS) -O1 -fPIC -fvisibility-inlines-hidden -shared -x c++ - -o $@

$(BUILD)/warpstep $(TEST_PROGRAMS): | $(RESOURCES)/loops.so

tidy: $(PLUGIN_SOURCES:%=tidy/%)
tidy/sim/front/plugin/%: PROJECT_FLAGS = $(PLUGIN_FLAGS)
