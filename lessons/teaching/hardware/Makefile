# Runs each exercise's solution on this machine's GPU, and compares it with the simulator's result.
.PHONY: run build clean

run build:
	@bash run.sh $@

clean:
	rm -rf build
