# The simulator's benchmarks. docs/performance.md holds their figures.

.PHONY: bench bench-estimate bench-kernels bench-startup bench-memory
bench:
	@$(MAKE) --no-print-directory -j1 bench-kernels bench-startup bench-memory bench-stepper

bench-kernels: all
	@$(call set_up,bench)
	@bash bench/kernels.sh $(BUILD)/warpstep

bench-startup: all
	@bash bench/startup.sh $(BUILD)/warpstep

bench-memory: all
	@$(call set_up,bench)
	@bash bench/race_memory.sh $(BUILD)/warpstep

bench-estimate: all
	@bash bench/estimate.sh $(BUILD)/warpstep
