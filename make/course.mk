# The course: its audit is a test, and checking and grading have a benchmark.

TEST_SCRIPTS += tests/course.sh

.PHONY: bench-course
bench-course: all
	@WARPSTEP=$(BUILD)/warpstep bash bench/course.sh
