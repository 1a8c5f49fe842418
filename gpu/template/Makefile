# Records this program on a real GPU and compares it with the simulator. See README.md.
.PHONY: run build clean

run:
	@bash gpu/scripts/record.sh run

build:
	@bash gpu/scripts/record.sh build

clean:
	rm -rf build hardware.trace
