# Real GPUs. run-gpu needs only make, cc and nvcc or hipcc: the simulator's traces are committed.
# LESSON=WORD picks the lessons whose names contain it.

.PHONY: run-gpu check-vendor lesson-traces
run-gpu:
	@bash gpu/scripts/run-lessons.sh $(BUILD)/run-gpu "$$LESSON"

check-vendor:
	@bash gpu/scripts/check-vendor.sh $(BUILD)/check-vendor "$$LESSON"

lesson-traces: all
	@bash gpu/scripts/lesson-traces.sh $(BUILD)/warpstep lessons "$$LESSON"
