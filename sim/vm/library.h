// Functions of numbers alone (sinf, __popc, __fadd_ru), which the machine calls lane by lane.
#ifndef SIM_VM_LIBRARY_H
#define SIM_VM_LIBRARY_H

#include "sim/vm/lanes.h"

// Arguments and result are bit patterns: 32-bit ones zero-extended, unused arguments arbitrary.
typedef struct {
    const char *name; // the extern "C" name that a kernel calls, or an intrinsic: "llvm.floor.f32"
    uint64_t (*call)(uint64_t a, uint64_t b, uint64_t c);
    uint8_t flops;
} LibraryFunction;

// The function's index, or -1.
int library_find(const char *name);
const LibraryFunction *library_function(int index);

// Works out a function of one or two floats for several lanes at once, if the CPU can. The rows
// must have a multiple of four lanes. Returns the lanes that still need `call`.
LaneMask library_call_vectors(int index, uint32_t *result, const uint32_t *a, const uint32_t *b,
                              LaneMask lanes);

#endif
