# Times the kernels in gpu/bench on this machine's GPU. BENCH_SIZES are powers of two.

BENCH_SIZES ?= 20 24 28
BENCH_GPU_COMPILE ?= nvcc -O3 -std=c++17 -arch=native

.PHONY: bench-gpu
bench-gpu: $(BUILD)/gpu/bench/bench-gpu
	$< $(BENCH_SIZES)

$(BUILD)/gpu/bench/bench-gpu: gpu/bench/main.cu $(wildcard gpu/bench/*.cuh gpu/bench/kernels/*.cuh)
	@mkdir -p $(@D)
	$(BENCH_GPU_COMPILE) $< -o $@
