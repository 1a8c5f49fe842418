// Any format string, with any arguments.
#include "sim/vm/printf_format.h"
#include "tests/support/fuzz.h"

static uint64_t next_argument(void *state, unsigned size) {
    return next_random(state) >> (64 - 8 * size);
}

static const char *argument_text(void *state, uint64_t address) {
    (void)state;
    return address % 2 ? "text" : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *format = NULL, *output = NULL;
    append_bytes(&format, data, size);
    uint64_t state = size;
    unsigned used = format_device_printf(&output, format,
                                         (PrintfArguments){&state, next_argument, argument_text});
    if (used > size || (!strchr(format, '%') && strcmp(format, output) != 0)) abort();
    arrfree(format);
    arrfree(output);
    return 0;
}
