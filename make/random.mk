# Random kernels, on the simulator and on a GPU. See docs/architecture.md, "Testing".

RANDOM := $(BUILD)/random
KERNEL_BATCHES := $(addprefix $(RANDOM)/kernels-,$(shell seq 0 40 600))
OBJECT_BATCHES := $(addprefix $(RANDOM)/objects-,$(shell seq 0 40 600))
RANDOM_BATCHES := $(KERNEL_BATCHES) $(OBJECT_BATCHES)

$(RANDOM)/generate: tests/random/main.c $(wildcard tests/support/random_*.c) sim/base.c sim/files.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CFLAGS) $^ -o $@

$(RANDOM_BATCHES:=.cu): $(RANDOM)/%.cu: $(RANDOM)/generate
	$< $(subst -, ,$*) 40 >$@

$(OBJECT_BATCHES:=-other.cu): %-other.cu: %.cu
	printf '#define OTHER_FILE\n#include "%s"\n' $(<F) >$@

$(OBJECT_BATCHES:=.gpu): RANDOM_FLAGS := -rdc=true
$(OBJECT_BATCHES:=.gpu): %.gpu: %-other.cu
$(RANDOM_BATCHES:=.gpu): %.gpu: %.cu
	nvcc -std=c++17 -arch=native -fmad=false -w $(RANDOM_FLAGS) $^ -o $*.bin && $*.bin >$@

$(OBJECT_BATCHES:=.simulated): %.simulated: %-other.cu
$(RANDOM_BATCHES:=.simulated): %.simulated: %.cu $(BUILD)/warpstep
	$(BUILD)/warpstep run -w $(filter %.cu,$^) >$@

.PHONY: random-sources record-random-kernels check-random-kernels
random-sources: $(RANDOM_BATCHES:=.cu) $(OBJECT_BATCHES:=-other.cu)

record-random-kernels: $(RANDOM_BATCHES:=.gpu)
	cat $^ >tests/random/recorded.txt

check-random-kernels: $(RANDOM_BATCHES:=.simulated)
	cat $^ | diff tests/random/recorded.txt -
	@echo "$$(wc -l <tests/random/recorded.txt) kernels agree with the recording"
