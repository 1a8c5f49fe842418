// The format strings of a kernel's printf.
#ifndef SIM_VM_PRINTF_FORMAT_H
#define SIM_VM_PRINTF_FORMAT_H

#include "sim/base.h"

typedef struct {
    void *context;
    // The next argument, of 4 or 8 bytes.
    uint64_t (*next)(void *context, unsigned size);
    // The text at a device address, or NULL. It need only last until the next call.
    const char *(*text)(void *context, uint64_t address);
} PrintfArguments;

// Appends to `output` as append_text does, and returns the number of arguments used.
// A conversion that a GPU does not know, %n among them, is printed as it stands.
unsigned format_device_printf(char **output, const char *format, PrintfArguments arguments);

#endif
