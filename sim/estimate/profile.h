// What a sample of a launch's blocks asked of the card. It does not depend on what L2 holds when
// the launch begins, so one profile serves every repeat of the launch.
#ifndef SIM_ESTIMATE_PROFILE_H
#define SIM_ESTIMATE_PROFILE_H

#include "sim/estimate/decode.h"
#include "sim/vm/launch.h"

// A number of cycles, under two assumptions about the data that a block has not used before: that
// L2 has it, and that it comes from DRAM. The model picks a point between them.
typedef struct {
    double warm, cold;
} Cycles;

// The part of one object that the whole launch uses.
typedef struct {
    uint32_t id;
    bool is_read;
    uint64_t address, version; // the object's, when the profile was taken
    uint64_t first, end;
    double lines; // counted again when distant blocks use them again
    double unique_lines;
    double read_cycles, write_cycles; // of DRAM, if L2 kept none of those lines
    double read_bytes, write_bytes;
} WorkingSet;

// Besides the units, a line of source is blamed for the time that warps wait there.
enum { BLAME_WAITING = UNIT_COUNT, BLAME_COUNT };

typedef struct {
    Site site;
    double cycles[BLAME_COUNT];
} SiteDemand;

// Counts that tell apart the reasons why one unit is busy.
#define PROFILE_COUNTS(X)                                                                          \
    X(flops)                                                                                       \
    X(double_flops)                                                                                \
    X(tensor_flops)                                                                                \
    X(instructions)   /* by warp */                                                                \
    X(idle_lanes)     /* in those instructions, as a share of the warp */                          \
    X(conflicts)      /* cycles of UNIT_L1 that bank conflicts add */                              \
    X(shared_atomics) /* those that atomics add */                                                 \
    X(asked_bytes)    /* of global memory, by threads */                                           \
    X(sectors)        /* that those requests touch */                                              \
    X(l2_bytes)       /* that pass between L1 and L2 */                                            \
    X(first_lines)    /* that a block reads for the first time */

typedef struct {
#define X(name) double name;
    PROFILE_COUNTS(X)
#undef X
} ProfileCounts;

typedef struct {
    // Of the mean block.
    double demand[UNIT_COUNT];
    ProfileCounts counts;
    Cycles path; // how long it would take with the card to itself
    Cycles longest_path;

    WorkingSet *sets; // stb_ds arrays, both
    SiteDemand *sites;
    double sampled_steps, block_steps; // instructions of warps: in the sample, and in a mean block
} Profile;

// A kernel as the card would run it.
typedef struct {
    const Kernel *kernel; // optimised, if that was possible
    const Module *module;
    Machine *home; // whose memory has its locals
    MachineInstruction *instructions;
    unsigned registers;
    uint32_t *restricted; // stb_ds array: where the arguments have `__restrict__` pointers
} MachineKernel;

// Runs some blocks of the launch and puts memory back as it was. No observer of `machine` hears of
// it. `resident` is how many blocks share a multiprocessor.
Profile rehearse(Machine *machine, const MachineKernel *code, const LaunchConfig *config,
                 unsigned resident);
void profile_free(Profile *profile);

#endif
