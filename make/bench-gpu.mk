# Times the kernels in gpu/bench on this machine's GPU. SIZES="16 20" picks 2^16 and 2^20 values.

.PHONY: bench-gpu
bench-gpu:
	@bash gpu/bench/run.sh $(BUILD)/bench-gpu $$SIZES
