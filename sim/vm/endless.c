#include "sim/vm/endless.h"

#include "sim/vm/arithmetic.h"
#include "sim/vm/execute.h"

// A loop that needs more periods than this, such as one that counts to (unsigned)-1, is a mistake.
enum { MOST_PERIODS_LEFT = 200 };

// False unless the opcode is a comparison.
static bool read_side(const Warp *warp, unsigned lane, Opcode opcode, Row row, long double *side) {
    uint64_t bits = read_value(warp, row, OPCODE_SHAPES[opcode].operand_rows[0], lane);
    switch (opcode) {
    case OP_LESS_U:
    case OP_AT_MOST_U:
    case OP_LESS_U64:
    case OP_AT_MOST_U64: *side = bits; return true;
    case OP_EQUAL:
    case OP_NOT_EQUAL:
    case OP_LESS_S:
    case OP_AT_MOST_S: *side = (int32_t)bits; return true;
    case OP_EQUAL_64:
    case OP_NOT_EQUAL_64:
    case OP_LESS_S64:
    case OP_AT_MOST_S64: *side = (int64_t)bits; return true;
    case OP_LESS_F32:
    case OP_AT_MOST_F32: *side = float_of_bits((uint32_t)bits); return true;
    case OP_LESS_F64:
    case OP_AT_MOST_F64: *side = double_of_bits(bits); return true;
    default: return false;
    }
}

static unsigned loop_depth(const Kernel *kernel, uint32_t pc) {
    unsigned depth = 0;
    for (const Loop *loop = kernel->loops; loop < END_OF(kernel->loops); loop++)
        depth += loop->code.first <= pc && pc < loop->code.end;
    return depth;
}

// When a loop advances, those inside it start again, and that must not count against them.
static void forget_deeper(LoopWatch *watch, unsigned depth) {
    unsigned kept = 0;
    for (unsigned i = 0; i < watch->count; i++)
        if (watch->comparisons[i].depth <= depth)
            watch->comparisons[kept++] = watch->comparisons[i];
    watch->count = kept;
}

static void note_gap(LoopWatch *watch, const Kernel *kernel, uint32_t pc, long double gap) {
    for (WatchedComparison *known = watch->comparisons; known < watch->comparisons + watch->count;
         known++) {
        if (known->pc != pc) continue;
        known->has_receded |= !(gap <= known->gap);
        bool advances = !known->has_receded && gap < known->gap;
        known->gap = gap;
        if (advances) forget_deeper(watch, known->depth);
        return;
    }
    unsigned depth = loop_depth(kernel, pc);
    if (!depth) return;
    forget_deeper(watch, depth);
    if (watch->count < MOST_WATCHED_COMPARISONS)
        watch->comparisons[watch->count++] = (WatchedComparison){pc, depth, false, gap, gap};
}

void watch_instruction(LoopWatch *watch, const Actor *actor) {
    const Warp *warp = actor->warp;
    const Instruction *instruction = actor->instruction;
    unsigned lane = watch->thread - warp->first_thread;
    if (lane >= warp->size || !has_lane(actor->lanes, lane) || warp->block->index != watch->block)
        return;
    watch->has_moved = true;
    Opcode opcode = instruction->opcode == OP_BRANCH ? instruction->variant : instruction->opcode;
    long double a, b;
    if (opcode >= (Opcode)ARITHMETIC_OPCODE_COUNT ||
        !read_side(warp, lane, opcode, instruction->a, &a) ||
        !read_side(warp, lane, opcode, instruction->b, &b))
        return;
    const Kernel *kernel = warp->block->launch->config.kernel;
    note_gap(watch, kernel, (uint32_t)(instruction - kernel->code), fabsl(a - b));
}

// Ends the period.
static bool some_loop_advances(LoopWatch *watch) {
    bool advances = false;
    for (WatchedComparison *each = watch->comparisons; each < watch->comparisons + watch->count;
         each++) {
        long double gained = each->from - each->gap;
        advances |= !each->has_receded && gained > 0 && each->gap <= gained * MOST_PERIODS_LEFT;
        each->from = each->gap;
    }
    watch->has_moved = false;
    return advances;
}

bool has_run_too_long(Launch *launch) {
    const MachineOptions *options = &launch->machine->options;
    uint64_t steps = launch_steps_in_block(launch), period = options->max_steps / 2;
    LoopWatch *watch = &launch->watch;
    if (!options->spares_long_loops) return steps >= options->max_steps;
    if (steps < LARGER(watch->next_verdict, period)) return false;
    bool had_moved = watch->has_moved;
    if (had_moved && !some_loop_advances(watch)) return true;
    if (!had_moved) { // so it has ended, or waits for the thread that is running now
        const Warp *warp = launch->next.warp;
        *watch = (LoopWatch){.block = warp->block->index,
                             .thread = warp->first_thread + lowest_lane(launch->next.lanes)};
    }
    watch->next_verdict = steps + period;
    launch->is_traced = true;
    return false;
}
