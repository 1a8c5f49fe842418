// Warnings for what runs here, but would not compile, or would go wrong, with the vendor's tools.
#ifndef SIM_CHECK_PORTABILITY_PORTABILITY_H
#define SIM_CHECK_PORTABILITY_PORTABILITY_H

#include "sim/check/reporter.h"

typedef struct Refusals Refusals;
typedef struct Spinning Spinning;

// Each makes its observer's state and attaches it. The state is freed after the last event.
Refusals *watch_refusals(Machine *machine, Reporter *reporter); // of nvcc and hipcc
Spinning *watch_spinning(Machine *machine, Reporter *reporter); // on GPUs whose lanes move as one
void refusals_free(Refusals *refusals);
void spinning_free(Spinning *spinning);
Observer limits_observer(Reporter *reporter);

// HIP in a .cu file is meant for an NVIDIA GPU.
static inline bool is_for_amd(const Machine *machine, const Kernel *kernel) {
    const char *file = machine->uses_hip ? machine_place(machine, kernel->declared).file : NULL;
    const char *extension = file ? strrchr(file, '.') : NULL;
    return extension && !starts_with(extension, ".cu");
}

#endif
