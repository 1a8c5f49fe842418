// Counts what a kernel would make a GPU do. These are counts of the code as it is written (see
// docs/costs.md); sim/estimate predicts times. The observer listens to every instruction, which
// slows the machine down.
#ifndef SIM_CHECK_COSTS_H
#define SIM_CHECK_COSTS_H

#include "sim/estimate/card.h"
#include "sim/vm/launch.h"

// A request is one memory instruction of one warp.
#define COST_COUNTERS(X)                                                                           \
    X(work)               /* instructions, summed over threads */                                  \
    X(flops)              /* a fused multiply-add is two */                                        \
    X(global_requests)    /* to global, managed and pinned memory */                               \
    X(sectors)            /* that those requests touch */                                          \
    X(bytes_read)         /* of global memory, as the threads ask for them */                      \
    X(bytes_written)      /* likewise */                                                           \
    X(shared_requests)    /* to shared memory */                                                   \
    X(bank_conflicts)     /* passes over the banks beyond those that the data needs */             \
    X(branches)           /* by warp */                                                            \
    X(divergent_branches) /* those that split the warp */                                          \
    X(atomics)            /* by thread */                                                          \
    X(contended_atomics)  /* those that wait for a lower lane at the same address */               \
    X(barriers)           /* by block */

typedef struct {
#define X(name) uint64_t name;
    COST_COUNTERS(X)
#undef X
} Counters;

void counters_add(Counters *sum, const Counters *more);

typedef struct {
    const char *file; // the module's
    int line;
    Counters counters;
} LineCosts;

// The sum over a kernel's launches.
typedef struct {
    const Kernel *kernel;
    uint64_t launches, blocks, threads;
    Counters total;
    // The longest chain of instructions that must run in order: a thread's own, joined with the
    // others' at barriers and warp collectives. A launch's is that of its deepest block.
    uint64_t depth;
    uint64_t block_barriers; // the most barriers that one block passed, in any one launch
    LineCosts *lines;        // stb_ds array, by file and line; only lines that ran
} KernelCosts;

typedef struct Costs Costs;

// Call it before the machine's first operation.
Costs *costs_attach(Machine *machine);
// The counts so far: an stb_ds array in order of first launch, good until the next call. It needs
// the module, but no longer the machine.
const KernelCosts *costs_by_kernel(Costs *costs);
void costs_free(Costs *costs);

// The model, for one request. `offsets` is by lane; each lane uses `size` bytes.

enum { WIDEST_REQUEST = 16 };
unsigned request_size(const Access *access);

// Shared memory: offsets are from the start of the block's shared memory.
static inline unsigned bank_of(uint32_t offset) { return offset / BANK_BYTES % BANKS; }
typedef struct {
    unsigned total, conflicts; // those that a better layout would save
} BankPasses;
typedef enum { BANKS_READ, BANKS_WRITTEN, BANKS_UPDATED } BankUse;
BankUse bank_use(const Kernel *kernel, const Instruction *instruction, AccessKind kind);
BankPasses count_bank_passes(const uint32_t *offsets, LaneMask lanes, unsigned size, BankUse use);

static inline uint32_t shared_start(const Kernel *kernel, const Object *array) {
    return array->declaration->is_dynamic ? kernel->shared_span : array->declaration->offset;
}

LaneMask lanes_at_offset(const uint32_t *offsets, LaneMask lanes, uint32_t offset);

// Floating-point operations of one thread.
unsigned count_flops(const Instruction *instruction);

// Global memory: offsets are from the start of an allocation.
unsigned count_sectors(const uint32_t *offsets, LaneMask lanes, unsigned size);

#endif
