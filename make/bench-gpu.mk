# Times the kernels in gpu/bench on this machine's GPU. SIZES="16 20" picks 2^16 and 2^20 values.

.PHONY: bench-gpu bench-card
bench-gpu:
	@bash gpu/bench/run.sh $(BUILD)/bench-gpu gpu/bench/main.cu $$SIZES

# The microbenchmarks behind the constants of the estimate. They need an NVIDIA GPU.
bench-card:
	@bash gpu/bench/run.sh $(BUILD)/bench-card gpu/bench/card/main.cu
