#include "debugger/stops.h"

#include <math.h>

static LaneMask lane_of(const Block *block, const PlayedMove *move, unsigned thread) {
    if (thread == ANY_THREAD) return move->lanes;
    unsigned size = block->warps->size;
    return thread / size == move->warp ? move->lanes & LANE_BIT(thread % size) : 0;
}

// ---- Lines and conditions

typedef struct {
    const Debugger *debugger;
    Goal goal;
} GoalProbe;

static bool is_goal_line(Place goal, Place line) {
    return goal.file ? on_same_line(goal, line) : goal.line == line.line;
}

static bool may_reach_goal(void *context, const Kernel *kernel) {
    const GoalProbe *probe = context;
    const Machine *machine = probe->debugger->recording->stage;
    for (const Instruction *each = kernel->code; each < END_OF(kernel->code); each++)
        if (is_goal_line(probe->goal.line, machine_place(machine, each->site))) return true;
    return probe->goal.line.line == 0;
}

static LaneMask first_to_meet_condition(const GoalProbe *probe, const Block *block,
                                        const PlayedMove *move, LaneMask lanes) {
    if (!probe->goal.condition) return lanes;
    FOR_EACH_LANE (lane, lanes) {
        Viewpoint viewpoint = {block, block->warps[move->warp].first_thread + (unsigned)lane,
                               move->pc, probe->debugger->definitions};
        if (expression_value(viewpoint, probe->goal.condition).is_true) return LANE_BIT(lane);
    }
    return 0;
}

static LaneMask test_before(void *context, const Block *block, const PlayedMove *move) {
    const GoalProbe *probe = context;
    const Goal *goal = &probe->goal;
    LaneMask lanes = lane_of(block, move, goal->thread);
    if (lanes && goal->depth_limit) {
        unsigned thread = block->warps[move->warp].first_thread + lowest_lane(lanes);
        if (thread_nesting(block, thread, move->pc) >= goal->depth_limit) return 0;
    }
    if (!goal->line.line) return lanes;
    Place line = move_place(block->launch->machine, block->launch->config.kernel, move);
    return is_goal_line(goal->line, line) ? first_to_meet_condition(probe, block, move, lanes) : 0;
}

static LaneMask test_after(void *context, const Block *block, const PlayedMove *move,
                           LaneMask lanes) {
    const GoalProbe *probe = context;
    return probe->goal.line.line ? lanes : first_to_meet_condition(probe, block, move, lanes);
}

Stop seek_goal(Debugger *debugger, Position from, Direction direction, Goal goal, Stop best) {
    Probe probe = {.context = &(GoalProbe){debugger, goal},
                   .launch = from.launch,
                   .block = goal.in_any_block ? EVERY_BLOCK : from.block,
                   .concerns = may_reach_goal,
                   .before = test_before,
                   .after = test_after};
    return search_probe(debugger->recording, from, direction, &probe, best,
                        debugger->options.record.progress);
}

// ---- A local that changes

typedef struct {
    LocalWatch watch;
    Value before;
} ChangeProbe;

static Value watched_value(const LocalWatch *watch, const Block *block) {
    return variable_cell(block, watch->thread, watch->variable, watch->part);
}

static LaneMask note_value(void *context, const Block *block, const PlayedMove *move) {
    ChangeProbe *probe = context;
    LaneMask lanes = lane_of(block, move, probe->watch.thread);
    if (lanes) probe->before = watched_value(&probe->watch, block);
    return lanes;
}

static LaneMask compare_value(void *context, const Block *block, const PlayedMove *move,
                              LaneMask lanes) {
    const ChangeProbe *probe = context;
    const LocalWatch *watch = &probe->watch;
    bool is_seen = variable_in_scope(watch->variable, move->pc) ||
                   variable_in_scope(watch->variable, thread_pc(block, watch->thread));
    Value now = watched_value(watch, block);
    return is_seen && now.defined && !value_equal(now, probe->before) ? lanes : 0;
}

Stop seek_change(Debugger *debugger, Position from, Direction direction, LocalWatch watch,
                 Stop best) {
    Probe probe = {.context = &(ChangeProbe){.watch = watch},
                   .launch = watch.launch,
                   .block = watch.block,
                   .before = note_value,
                   .after = compare_value};
    return search_probe(debugger->recording, from, direction, &probe, best,
                        debugger->options.record.progress);
}

// ---- The first NaN

typedef struct {
    LaneMask stored; // the lanes that have stored one in the move under way
    Label holder;
    const Instruction *integer_store; // its bits looked like a NaN, as -1 does, but were none
} NanProbe;

static bool is_nan(Value value) {
    return value.type && value.type->kind == TYPE_FLOAT && value.defined &&
           isnan(value_number(value));
}

// Naming memory is slow, so first see whether a float of any size could be a NaN in these bits.
static bool looks_like_nan(uint64_t bits, unsigned size) {
    enum { HALF_EXPONENT = 0x7c00, FLOAT_EXPONENT = 0x7f800000 };
    if (size == 2) return (bits & HALF_EXPONENT) == HALF_EXPONENT;
    return (bits & FLOAT_EXPONENT) == FLOAT_EXPONENT ||
           (bits >> 32 & FLOAT_EXPONENT) == FLOAT_EXPONENT;
}

static void see_store(void *context, const Access *access) {
    NanProbe *probe = context;
    if (!access_writes(access->kind) || probe->stored ||
        access->actor.instruction == probe->integer_store)
        return;
    const Launch *launch = access->actor.warp->block->launch;
    FOR_EACH_LANE (lane, access->actor.lanes) {
        uint64_t bits = access->written[0][lane], offset = access->offsets[lane];
        if (access->size == sizeof bits) bits |= (uint64_t)access->written[1][lane] << 32;
        if (!looks_like_nan(bits, access->size)) continue;
        Array array = array_at(launch->machine, launch, access->object, (int64_t)offset);
        for (uint64_t byte = 0; byte < SMALLER(access->size, sizeof bits); byte += sizeof(float)) {
            if (!array_contains(&array, access->object->id, offset + byte)) break;
            uint64_t index = array_cell_at(&array, offset + byte), part = bits >> 8 * byte;
            Cell cell = array_cell(&array, index);
            if (cell.offset != offset + byte ||
                !is_nan(value_load(cell.type, (uint8_t *)&part, NULL)))
                continue;
            probe->stored = LANE_BIT(lane);
            probe->holder = array_cell_name(&array, index);
            return;
        }
        if (array.element->kind <= TYPE_BOOL) {
            probe->integer_store = access->actor.instruction;
            return;
        }
    }
}

static LaneMask all_lanes(void *context, const Block *block, const PlayedMove *move) {
    (void)context, (void)block;
    return move->lanes;
}

static LaneMask find_nan(void *context, const Block *block, const PlayedMove *move,
                         LaneMask lanes) {
    NanProbe *probe = context;
    if (probe->stored) return probe->stored;
    const Variable *variables = block->launch->config.kernel->variables;
    unsigned first = block->warps[move->warp].first_thread;
    uint32_t next_pc = thread_pc(block, first + lowest_lane(lanes));
    for (const Variable *each = variables; each < END_OF(variables); each++) {
        if (!each->type || each->type->kind != TYPE_FLOAT ||
            !(variable_in_scope(each, move->pc) || variable_in_scope(each, next_pc)))
            continue;
        FOR_EACH_LANE (lane, lanes) {
            if (!is_nan(variable_value(block, first + (unsigned)lane, each))) continue;
            probe->holder = label_format("%s", each->name);
            return LANE_BIT(lane);
        }
    }
    return 0;
}

Stop seek_first_nan(Debugger *debugger, Label *holder) {
    NanProbe state = {0};
    Probe probe = {.context = &state,
                   .block = EVERY_BLOCK,
                   .before = all_lanes,
                   .after = find_nan,
                   .access = see_store};
    Stop stop = search_probe(debugger->recording, launch_start_position(debugger->recording, 0),
                             FORWARDS, &probe, (Stop){0}, debugger->options.record.progress);
    *holder = state.holder;
    return stop;
}
