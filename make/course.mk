# The course: it is audited, it can be written as a site, and checking and grading have a
# benchmark.

TEST_SCRIPTS += tests/course.sh

.PHONY: site audit-course bench-course lesson-times
site: all
	@$(BUILD)/warpstep site lessons -o $(BUILD)/site

# Every lesson, with the mutants. `make test` audits only a few.
audit-course: all
	@$(BUILD)/warpstep audit lessons

# Needs an H100 and nvcc.
lesson-times:
	@bash gpu/scripts/lesson-times.sh $(BUILD)/lesson-times "$$LESSON"

bench-course: all
	@WARPSTEP=$(BUILD)/warpstep bash bench/course.sh
