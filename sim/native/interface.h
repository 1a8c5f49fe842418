// What generated code and the worker that runs it share. The generator takes the offsets of the
// fields from these types.
#ifndef SIM_NATIVE_INTERFACE_H
#define SIM_NATIVE_INTERFACE_H

#include "sim/vm/launch.h"

enum { LOCAL_WORD = 4 };

// The lanes that generated code runs as one vector: a warp, or an equal part of one.
typedef struct {
    // Both point at the group's first lane in its warp's own arrays. Values live in the CPU's
    // registers, and are put in these rows only when the worker or the interpreter needs them.
    uint32_t *registers, *parked_at;
    uint8_t *local;     // [word][lane], so that the lanes' copies of a word are one vector
    uint8_t *suspended; // the group's values, while it waits for its place in the order
    LaneMask present, exited;
    LaneMask stopped;   // the lanes that stopped last, short of their exit
    LaneMask ordered;   // or those that wait for their place in the order
    uint32_t resume;    // 0 at the start; then 1 + the pc of the instruction where they stopped
    uint32_t thread[3]; // threadIdx of its first lane
    uint64_t moves, next_glance;

    Warp *warp;
    unsigned first_lane;  // in the warp
    uint64_t phase_start; // `moves` when the block last passed a barrier
} Group;

// Generated code's view of the object in one slot. A size is 0 until the worker has seen the first
// read or write, so it learns which objects a launch uses at no cost to later accesses.
typedef struct {
    uint8_t *bytes;
    uint8_t *definedness; // NULL if stores need not mark it
    uint64_t readable, writable;
} Window;

typedef struct NativeContext NativeContext;
struct NativeContext {
    uint32_t *uniform_rows; // by row: the arguments, blockIdx and their like
    Window *windows;        // by slot
    uint64_t last_window;   // which is empty, and stands for all higher slots
    uint8_t *shared;
    // Carries out an instruction on the group's rows. False if the lanes must stop in front of it.
    bool (*carry_out)(NativeContext *context, Group *group, uint32_t pc, LaneMask lanes);
    // Called from a loop when `moves` has reached `next_glance`. False if the lanes must stop.
    bool (*glance)(NativeContext *context, Group *group);
};

// Runs each group from `resume` until all of its lanes have exited or stopped.
typedef void NativeFunction(NativeContext *context, Group *first, Group *end);

// How one kernel is run natively, for one shape of block.
typedef struct {
    NativeFunction *function;
    unsigned width;         // lanes in a group
    bool keeps_order;       // its groups stop at each atomic and printf, to take them in order
    size_t suspended_bytes; // that a group needs for that
    bool *ignores_result;   // by pc: nothing reads what this atomic finds
} NativeCode;

static inline bool has_order(const Instruction *instruction) {
    return instruction->opcode == OP_ATOMIC || instruction->opcode == OP_PRINTF;
}

#endif
