# Random kernels, on the simulator and on a GPU. See docs/architecture.md, "Testing".

RANDOM := $(BUILD)/random
RANDOM_BATCHES := $(addprefix $(RANDOM)/,$(shell seq 0 40 600))

$(RANDOM)/generate: tests/random/main.c tests/support/random_kernels.c sim/base.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CFLAGS) $^ -o $@

$(RANDOM_BATCHES:=.cu): $(RANDOM)/%.cu: $(RANDOM)/generate
	$< $* 40 >$@

$(RANDOM_BATCHES:=.gpu): %.gpu: %.cu
	nvcc -std=c++17 -arch=native -fmad=false -w $< -o $*.bin && $*.bin >$@

$(RANDOM_BATCHES:=.simulated): %.simulated: %.cu $(BUILD)/warpstep
	$(BUILD)/warpstep run $< >$@

.PHONY: random-sources record-random-kernels check-random-kernels
random-sources: $(RANDOM_BATCHES:=.cu)

record-random-kernels: $(RANDOM_BATCHES:=.gpu)
	cat $^ >tests/random/recorded.txt

check-random-kernels: $(RANDOM_BATCHES:=.simulated)
	cat $^ | diff tests/random/recorded.txt -
	@echo "$$(wc -l <tests/random/recorded.txt) kernels agree with the recording"
