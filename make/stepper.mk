# The stepper's benchmark, and the screen that the README shows.

.PHONY: bench-stepper screen
$(BUILD)/bench/stepper: $(BUILD)/bench/stepper.o $(BUILD)/libwarpstep.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

bench-stepper: all $(BUILD)/bench/stepper
	@$(BUILD)/bench/stepper $(SCHEDULE)

screen: all
	LC_ALL=C.UTF-8 $(BUILD)/warpstep step lessons/11-block-sums/program.cu --keys ']]]]sssss' >docs/screen.txt

-include $(BUILD)/bench/stepper.d
