// Functions of numbers alone (sinf, __popc, __fadd_ru), which the machine calls lane by lane.
#ifndef SIM_VM_LIBRARY_H
#define SIM_VM_LIBRARY_H

#include <stdint.h>

// Arguments and result are bit patterns: 32-bit ones zero-extended, unused arguments arbitrary.
typedef struct {
    const char *name; // the extern "C" name that a kernel calls, or an intrinsic: "llvm.floor.f32"
    uint64_t (*call)(uint64_t a, uint64_t b, uint64_t c);
    uint8_t flops;
} LibraryFunction;

// The function's index, or -1.
int library_find(const char *name);
const LibraryFunction *library_function(int index);

#endif
