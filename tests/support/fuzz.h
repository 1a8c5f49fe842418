// A fuzz entry, tests/fuzz/NAME.c, feeds any bytes to one of our parsers. Its seeds are the files
// in tests/fuzz/NAME/. `make fuzz` links it with libFuzzer, and `make test` with fuzz_main.c.
#ifndef TESTS_SUPPORT_FUZZ_H
#define TESTS_SUPPORT_FUZZ_H

#include "sim/base.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
