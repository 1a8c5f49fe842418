// What clang's plug-in (sim/front/plugin/loops.hpp), the host's library and the simulator share, to
// optimise the host's hot loops.
#ifndef SIM_RUNTIME_HOT_LOOPS_H
#define SIM_RUNTIME_HOT_LOOPS_H

#include <stdint.h>

enum { ROUNDS_BETWEEN_REQUESTS = 1 << 15 }; // about a millisecond of unoptimised code

// One for each nest of loops in the program.
typedef struct {
    int64_t countdown;   // of rounds; below 0, each round asks for the optimised loop
    const void *bitcode; // of its whole source file
    uint64_t bitcode_size;
    uint64_t index;         // among that file's nests
    void *const *addresses; // of the variables and functions that it refers to
    uint64_t address_count;
    struct HotState *state; // the library's own; NULL at first
} HotNest;

// A compiled nest is a shared library with two arrays: one to be filled with the addresses, and
// one with a HotLoop for each loop.
#define HOT_ADDRESSES_SYMBOL "warpstep_addresses"
#define HOT_LOOPS_SYMBOL "warpstep_loops"
typedef uint32_t HotLoop(void *frame);

typedef enum { HOT_LOAD, HOT_STORE, HOT_COPY_FROM } HotAccess;

typedef enum { NEST_COMPILING, NEST_READY, NEST_FAILED } NestProgress;

#endif
