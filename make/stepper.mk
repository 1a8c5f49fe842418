# The stepper's benchmark.

.PHONY: bench-stepper
$(BUILD)/bench/stepper: $(BUILD)/bench/stepper.o $(BUILD)/libwarpstep.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

bench-stepper: all $(BUILD)/bench/stepper
	@$(BUILD)/bench/stepper $(SCHEDULE)

-include $(BUILD)/bench/stepper.d
