// The interpreter. It decodes an instruction once for a whole warp, so the work of each is a short
// loop over lanes, which the compiler turns into the CPU's own vector instructions.
#include "sim/vm/execute.h"

#include "sim/vm/arithmetic.h"
#include "sim/vm/library.h"

// How a lane's operand is read from its rows, and its result put back, for each type in opcodes.h.
typedef uint32_t U32, NO;
typedef int32_t S32;
typedef uint64_t U64;
typedef int64_t S64;
typedef float F32;
typedef double F64;

#define READ_NO(row) 0
#define READ_U32(row) row[lane]
#define READ_S32(row) (S32) row[lane]
#define READ_F32(row) float_of_bits(row[lane])
#define READ_U64(row) (row[lane] | (U64)row[lane + size] << 32)
#define READ_S64(row) (S64) READ_U64(row)
#define READ_F64(row) double_of_bits(READ_U64(row))

#define BLEND(cell, value) cell = ((U32)(value) & selected[lane]) | (cell & ~selected[lane])
#define WRITE_U32(value) BLEND(result[lane], value)
#define WRITE_S32(value) WRITE_U32(value)
#define WRITE_F32(value) WRITE_U32(bits_of_float_result(value))
#define WRITE_U64(value)                                                                           \
    (BLEND(result[lane], value), BLEND(result[lane + size], (U64)(value) >> 32))
#define WRITE_S64(value) WRITE_U64(value)
#define WRITE_F64(value) WRITE_U64(bits_of_double(value))

// A lane reads only its own column of the registers, so the order of lanes does not matter.
#ifdef __clang__
#define LANES_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 4")
#endif

#define X(name, Result, A, B, C, expression)                                                       \
    INLINED void compute_##name(uint32_t *registers, const Instruction *instruction,               \
                                const uint32_t *selected, size_t size) {                           \
        uint32_t *result = registers + instruction->result * size;                                 \
        const uint32_t *row_a = registers + instruction->a * size;                                 \
        const uint32_t *row_b = registers + instruction->b * size;                                 \
        const uint32_t *row_c = registers + instruction->c * size;                                 \
        LANES_ARE_INDEPENDENT                                                                      \
        for (size_t lane = 0; lane < size; lane++) {                                               \
            A a = READ_##A(row_a);                                                                 \
            B b = READ_##B(row_b);                                                                 \
            C c = READ_##C(row_c);                                                                 \
            Result value = (expression);                                                           \
            WRITE_##Result(value);                                                                 \
            (void)b, (void)c, (void)row_b, (void)row_c;                                            \
        }                                                                                          \
    }
ARITHMETIC_OPCODES(X)
#undef X

#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t BIT_OF_LANE[CHUNK] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                            FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                            FOUR_BITS(24), FOUR_BITS(28)};

INLINED void select_lanes(Executor *executor, LaneMask lanes, size_t size) {
    if (lanes == executor->lanes) return;
    executor->lanes = lanes;
    for (size_t base = 0; base < size; base += CHUNK) {
        uint32_t bits = (uint32_t)(lanes >> base);
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < CHUNK; lane++)
            executor->selected[base + lane] = -(uint32_t)((bits & BIT_OF_LANE[lane]) != 0);
    }
}

INLINED LaneMask lanes_where_true(const uint32_t *row, size_t size) {
    LaneMask lanes = 0;
    for (size_t base = 0; base < size; base += CHUNK) {
        uint32_t bits = 0;
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < CHUNK; lane++)
            bits |= BIT_OF_LANE[lane] & -(uint32_t)(row[base + lane] != 0);
        lanes |= (LaneMask)bits << base;
    }
    return lanes;
}

static void execute_library(Executor *executor) {
    const Instruction *instruction = executor->instruction;
    const LibraryFunction *function = library_function((int)instruction->immediate);
    Warp *warp = executor->warp;
    FOR_EACH_LANE (lane, executor->lanes) {
        uint64_t a = read_value(warp, instruction->a, 1 + (instruction->variant & 1), lane);
        uint64_t b = read_value(warp, instruction->b, 1 + (instruction->variant >> 1 & 1), lane);
        uint64_t c = read_value(warp, instruction->c, 1 + (instruction->variant >> 2 & 1), lane);
        write_value(warp, instruction->result, instruction->size, lane, function->call(a, b, c));
    }
}

static void execute_clock(Executor *executor) {
    FOR_EACH_LANE (lane, executor->lanes)
        write_value(executor->warp, executor->instruction->result, 2, lane,
                    executor->launch->moves);
}

static void execute_fence(Executor *executor) {
    const uint32_t *orderings = warp_row(executor->warp, executor->instruction->ordering);
    uint32_t ordering = orderings[lowest_lane(executor->lanes)];
    Actor actor = actor_of(executor, executor->lanes);
    NOTIFY(executor->launch->machine, fence, &actor, WARPSTEP_ORDER_OF(ordering),
           WARPSTEP_SCOPE_OF(ordering));
}

static void execute_barrier(Executor *executor) {
    if (executor->instruction->opcode == OP_GRID_BARRIER && !executor->launch->config.cooperative)
        raise_fault(executor->launch, (Fault){.kind = FAULT_TRAP,
                                              .actor = actor_of(executor, executor->lanes),
                                              .text = "grid.sync() needs a cooperative launch"});
    warp_park(executor->warp, pc_of(executor), executor->lanes);
    executor->warp->at_barrier |= executor->lanes;
}

static void execute_exit(Executor *executor) {
    Warp *warp = executor->warp;
    warp_park(warp, pc_of(executor), executor->lanes);
    warp->live &= ~executor->lanes;
    if (warp->at_collective) complete_collectives(warp); // nobody waits for a lane that is gone
}

static void execute_trap(Executor *executor) {
    raise_fault(executor->launch,
                (Fault){.kind = FAULT_TRAP, .actor = actor_of(executor, executor->lanes)});
    warp_add_path(executor->warp, pc_of(executor), executor->lanes);
}

static void trace_instruction(const Executor *executor) {
    Actor actor = actor_of(executor, executor->lanes);
    NOTIFY(executor->launch->machine, instruction, &actor);
}

static void trace_branch(const Executor *executor, LaneMask taken) {
    Actor actor = actor_of(executor, executor->lanes);
    NOTIFY(executor->launch->machine, branch, &actor, taken);
}

// Every instruction that is not arithmetic or a jump. Returns whether the lanes go straight on.
static bool execute_other(Executor *executor) {
    switch (executor->instruction->opcode) {
    case OP_ATOMIC: execute_atomic(executor); break;
    case OP_COPY: execute_copy(executor); break;
    case OP_FILL: execute_fill(executor); break;
    case OP_LOCAL_ADDRESS: execute_local_address(executor); break;
    case OP_UNDEFINE: execute_undefine(executor); break;
    case OP_UNDEFINE_MEMORY: execute_undefine_memory(executor); break;
    case OP_LIBRARY: execute_library(executor); break;
    case OP_CLOCK: execute_clock(executor); break;
    case OP_PRINTF: execute_printf(executor); break;
    case OP_FENCE: execute_fence(executor); break;
    case OP_COLLECTIVE: execute_collective(executor); return false;
    case OP_BARRIER:
    case OP_GRID_BARRIER: execute_barrier(executor); return false;
    case OP_CALL: execute_call(executor); return false;
    case OP_RETURN: execute_return(executor); return false;
    case OP_EXIT: execute_exit(executor); return false;
    case OP_ASSERT_FAILED: execute_assert_failed(executor); return false;
    default: execute_trap(executor); return false;
    }
    return true;
}

// Runs the selected lanes from `pc` until they split, wait, catch up with other lanes, or come to
// an instruction with one of the `stop` flags. It leaves them in the warp's paths, or parked.
INLINED void run_path(Executor *executor, uint32_t pc, unsigned stop, size_t size) {
    Warp *warp = executor->warp;
    const Launch *launch = executor->launch;
    const Instruction *code = launch->config.kernel->code, *instruction = &code[pc];
    const uint32_t others = warp->path_count ? warp->paths[warp->path_count - 1].pc : UINT32_MAX;
    const bool is_traced = launch->is_traced;
    uint32_t *registers = warp->registers;
    do {
        executor->instruction = instruction;
        if (UNLIKELY(is_traced)) trace_instruction(executor);
        if (UNLIKELY(warp->has_undefined)) flow_undefined(executor);
        switch (instruction->opcode) {
#define X(name, ...)                                                                               \
    case OP_##name: compute_##name(registers, instruction++, executor->selected, size); continue;
            ARITHMETIC_OPCODES(X)
#undef X
        case OP_DEFINE: compute_MOVE(registers, instruction++, executor->selected, size); continue;
        case OP_BRANCH: {
            LaneMask lanes = executor->lanes;
            LaneMask taken = lanes & lanes_where_true(registers + instruction->a * size, size);
            if (UNLIKELY(is_traced)) trace_branch(executor, taken);
            if (taken && taken != lanes) { // this is divergence
                warp_add_path(warp, instruction->other_target, lanes & ~taken);
                warp_add_path(warp, instruction->target, taken);
                return;
            }
            pc = taken ? instruction->target : instruction->other_target;
            break;
        }
        case OP_JUMP:
            if (UNLIKELY(instruction->flags & POLLS)) {
                poll_again(executor);
                return;
            }
            pc = instruction->target;
            break;
        default:
            if (instruction->opcode == OP_LOAD)
                execute_load(executor);
            else if (instruction->opcode == OP_STORE)
                execute_store(executor);
            else if (!execute_other(executor))
                return;
            if (UNLIKELY(launch->state == LAUNCH_FAILED)) goto done;
            instruction++;
            continue;
        }
        instruction = &code[pc];
        if (pc >= others) break;
    } while (!(instruction->flags & stop));
done:
    pc = (uint32_t)(instruction - code);
    if (pc < others)
        warp->paths[warp->path_count++] = (Path){pc, executor->lanes};
    else
        warp_add_path(warp, pc, executor->lanes);
}

// Makes the chosen lanes the warp's only path for one move. The rest stay where they are.
static unsigned set_others_aside(Warp *warp, Move move, Path *others) {
    warp_take_lanes(warp, move.lanes);
    unsigned count = warp->path_count;
    for (unsigned i = 0; i < count; i++) others[i] = warp->paths[i];
    warp->path_count = 0;
    warp_add_path(warp, move.pc, move.lanes);
    return count;
}

INLINED void execute_moves_of_size(Launch *launch, uint64_t until, size_t size) {
    Executor executor = {.launch = launch};
    const Instruction *code = launch->config.kernel->code;
    const bool splits_warps = launch->machine->options.schedule >= SCHEDULE_THREAD;
    const unsigned stop = splits_warps ? STARTS_LINE | CONVERGES : STARTS_LINE;
    Path others[MAX_LANES];
    do {
        Warp *warp = executor.warp = launch->next.warp;
        LaneMask movers = splits_warps ? launch->next.lanes : ~(LaneMask)0;
        unsigned other_count = splits_warps ? set_others_aside(warp, launch->next, others) : 0;
        // The lowest path runs, for as long as that is one in the middle of a line.
        Path path = warp->paths[warp->path_count - 1];
        do {
            warp->path_count--;
            select_lanes(&executor, path.lanes, size);
            run_path(&executor, path.pc, stop, size);
            if (!warp->path_count || launch->state == LAUNCH_FAILED) break;
            path = warp->paths[warp->path_count - 1];
        } while (!(code[path.pc].flags & stop) && !(path.lanes & ~movers));
        while (other_count--)
            warp_add_path(warp, others[other_count].pc, others[other_count].lanes);
        launch->next.warp = NULL;
    } while (++launch->moves < until && launch->state != LAUNCH_FAILED && !launch->ends_turn &&
             schedule_choose(launch));
}

// The warp's size is a constant in each copy, so the compiler knows the length of every loop.
VECTORISED static void execute_moves_32(Launch *launch, uint64_t until) {
    execute_moves_of_size(launch, until, 32);
}

VECTORISED static void execute_moves_64(Launch *launch, uint64_t until) {
    execute_moves_of_size(launch, until, 64);
}

void execute_moves(Launch *launch, uint64_t until) {
    if (launch->machine->options.warp_size == 32)
        execute_moves_32(launch, until);
    else
        execute_moves_64(launch, until);
}
