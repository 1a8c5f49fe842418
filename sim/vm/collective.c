// Shuffles, votes and __syncwarp. Lanes wait at one until all the live lanes in its mask have come
// to one of the same kind with the same mask, even if that is on another line.
#include "sim/vm/execute.h"
#include "sim/vm/shuffle.h"

typedef struct {
    Warp *warp;
    WarpstepCollective kind;
    LaneMask lanes;
    uint64_t values[MAX_LANES], results[MAX_LANES];
    uint32_t selectors[MAX_LANES], widths[MAX_LANES];
    uint8_t sources[MAX_LANES];
    uint8_t value_origins[MAX_LANES], result_origins[MAX_LANES];
} Meeting;

static uint8_t absent_origin(Warp *warp, unsigned lane, unsigned source) {
    Executor executor = {
        .instruction = parked_instruction(warp, lane), .warp = warp, .launch = warp->block->launch};
    return new_origin(&executor, lane, (Origin){.kind = ORIGIN_ABSENT_LANE, .offset = source});
}

static void shuffle(Meeting *meeting) {
    const WarpstepCollective kind = meeting->kind;
    const LaneMask lanes = meeting->lanes;
    const unsigned size = meeting->warp->size;
    FOR_EACH_LANE (lane, lanes) {
        unsigned source =
            source_lane(kind, lane, meeting->selectors[lane], meeting->widths[lane], size);
        bool is_there = has_lane(lanes, source);
        meeting->sources[lane] = (uint8_t)source;
        meeting->results[lane] = is_there ? meeting->values[source] : 0;
        meeting->result_origins[lane] =
            is_there ? meeting->value_origins[source] : absent_origin(meeting->warp, lane, source);
        if (!is_there) meeting->warp->has_undefined = true;
    }
}

static uint32_t reduce(WarpstepCollective kind, uint32_t a, uint32_t b) {
    switch (kind) {
    case WARPSTEP_REDUCE_ADD: return a + b;
    case WARPSTEP_REDUCE_MIN_SIGNED: return (int32_t)a < (int32_t)b ? a : b;
    case WARPSTEP_REDUCE_MAX_SIGNED: return (int32_t)a > (int32_t)b ? a : b;
    case WARPSTEP_REDUCE_MIN_UNSIGNED: return SMALLER(a, b);
    case WARPSTEP_REDUCE_MAX_UNSIGNED: return LARGER(a, b);
    case WARPSTEP_REDUCE_AND: return a & b;
    case WARPSTEP_REDUCE_OR: return a | b;
    default: return a ^ b;
    }
}

static LaneMask lanes_holding(const Meeting *meeting, uint64_t value) {
    LaneMask lanes = 0;
    FOR_EACH_LANE (lane, meeting->lanes)
        lanes |= (LaneMask)(meeting->values[lane] == value) << lane;
    return lanes;
}

// The result of a collective that gives every lane the same one.
static uint64_t common_result(const Meeting *meeting) {
    uint64_t result = meeting->values[lowest_lane(meeting->lanes)];
    switch (meeting->kind) {
    case WARPSTEP_SYNC_WARP:
    case WARPSTEP_MATCH_ANY:
    case WARPSTEP_ACTIVE_MASK: return meeting->lanes;
    case WARPSTEP_BALLOT: return meeting->lanes & ~lanes_holding(meeting, 0);
    case WARPSTEP_MATCH_ALL:
        return lanes_holding(meeting, result) == meeting->lanes ? meeting->lanes : 0;
    default:
        FOR_EACH_LANE (lane, meeting->lanes & (meeting->lanes - 1))
            result = reduce(meeting->kind, (uint32_t)result, (uint32_t)meeting->values[lane]);
        return result;
    }
}

static void vote(Meeting *meeting) {
    uint64_t result = common_result(meeting);
    uint8_t origin = 0;
    FOR_EACH_LANE (lane, meeting->lanes) origin = origin ? origin : meeting->value_origins[lane];
    FOR_EACH_LANE (lane, meeting->lanes) {
        bool matches = meeting->kind == WARPSTEP_MATCH_ANY;
        meeting->results[lane] = matches ? lanes_holding(meeting, meeting->values[lane]) : result;
        meeting->result_origins[lane] = origin;
    }
}

static void deliver_results(const Meeting *meeting) {
    Warp *warp = meeting->warp;
    for (LaneMask rest = meeting->lanes, lanes; rest; rest &= ~lanes) {
        lanes = warp_parked_with(warp, rest);
        const Instruction *instruction = parked_instruction(warp, lowest_lane(lanes));
        uint32_t *low = warp_row(warp, instruction->result), *high = low + warp->size;
        FOR_EACH_LANE (lane, lanes) {
            low[lane] = (uint32_t)meeting->results[lane];
            high[lane] = (uint32_t)(meeting->results[lane] >> 32);
        }
        for (unsigned i = 0; i < 2 && warp->has_undefined; i++)
            FOR_EACH_LANE (lane, lanes)
                mark_undefined(warp, instruction->result + i, lane, meeting->result_origins[lane]);
        warp_add_path(warp, warp->parked_at[lowest_lane(lanes)] + 1, lanes);
    }
    warp->at_collective &= ~meeting->lanes;
}

static void gather_operands(Meeting *meeting) {
    const Warp *warp = meeting->warp;
    memset(meeting->value_origins, 0, sizeof meeting->value_origins);
    for (LaneMask rest = meeting->lanes, lanes; rest; rest &= ~lanes) {
        lanes = warp_parked_with(warp, rest);
        const Instruction *instruction = parked_instruction(warp, lowest_lane(lanes));
        const uint32_t *low = warp_row(warp, instruction->b), *high = low + warp->size;
        const uint32_t *selectors = warp_row(warp, instruction->c),
                       *widths = warp_row(warp, instruction->d);
        FOR_EACH_LANE (lane, lanes) {
            meeting->values[lane] = low[lane] | (uint64_t)high[lane] << 32;
            meeting->selectors[lane] = selectors[lane];
            meeting->widths[lane] = widths[lane];
        }
        FOR_EACH_LANE (
            lane, lanes & (warp->undefined[instruction->b] | warp->undefined[instruction->b + 1]))
            meeting->value_origins[lane] = origin_of(warp, instruction->b, 2, lane);
    }
}

static void meet(Warp *warp, LaneMask lanes, LaneMask mask) {
    Launch *launch = warp->block->launch;
    Actor actor = {warp, parked_instruction(warp, lowest_lane(lanes)), lanes};
    if (actor.instruction->variant == WARPSTEP_MATRIX) {
        meet_for_matrices(warp, lanes);
        return;
    }
    if (lanes & ~mask) {
        Actor outsiders = {warp, parked_instruction(warp, lowest_lane(lanes & ~mask)),
                           lanes & ~mask};
        raise_fault(launch,
                    (Fault){.kind = FAULT_MASK_LACKS_CALLER, .actor = outsiders, .mask = mask});
    }
    Meeting meeting; // its arrays are filled only for the lanes that take part
    meeting.warp = warp;
    meeting.kind = actor.instruction->variant;
    meeting.lanes = lanes;
    if (!lanes) __builtin_unreachable(); // or gcc 14 warns that no value may have been gathered
    gather_operands(&meeting);
    if (is_shuffle(meeting.kind))
        shuffle(&meeting);
    else
        vote(&meeting);
    deliver_results(&meeting);
    Exchange exchange = {actor,          meeting.kind,    mask,
                         meeting.values, meeting.results, meeting.sources};
    NOTIFY(launch->machine, exchange, &exchange);
}

static LaneMask mask_of(const Warp *warp, unsigned lane) {
    return warp_read_64(warp, parked_instruction(warp, lane)->a, lane) & first_lanes(warp->size);
}

// Those of the waiting lanes that ask for the same thing as the lowest.
static LaneMask same_party(const Warp *warp, LaneMask waiting) {
    unsigned first = lowest_lane(waiting), kind = parked_instruction(warp, first)->variant;
    if (parked_instruction(warp, first)->flags & FIXED_OPERAND &&
        warp_parked_with(warp, waiting) == waiting)
        return waiting;
    LaneMask mask = mask_of(warp, first), party = 0;
    FOR_EACH_LANE (lane, waiting)
        if (parked_instruction(warp, lane)->variant == kind && mask_of(warp, lane) == mask)
            party |= LANE_BIT(lane);
    return party;
}

void complete_collectives(Warp *warp) {
    for (LaneMask rest = warp->at_collective, party; rest; rest &= ~party) {
        party = same_party(warp, rest);
        LaneMask mask = mask_of(warp, lowest_lane(party));
        if (!(mask & warp->live & ~party)) meet(warp, party, mask);
    }
}

void abandon_collective(Warp *warp) {
    LaneMask party = same_party(warp, warp->at_collective);
    LaneMask mask = mask_of(warp, lowest_lane(party)), absent = mask & warp->live & ~party;
    // A matrix instruction has no mask to blame, and reports the missing lanes itself.
    if (parked_instruction(warp, lowest_lane(party))->variant != WARPSTEP_MATRIX)
        raise_fault(warp->block->launch,
                    (Fault){.kind = FAULT_MASK_LANE_ABSENT,
                            .actor = {warp, parked_instruction(warp, lowest_lane(party)), party},
                            .mask = mask,
                            .other_thread = warp->first_thread + lowest_lane(absent),
                            .other_count = count_lanes(absent),
                            .other_site = parked_instruction(warp, lowest_lane(absent))->site});
    meet(warp, party, mask);
}

void execute_collective(Executor *executor) {
    Warp *warp = executor->warp;
    warp_park(warp, pc_of(executor), executor->lanes);
    if (executor->instruction->flags & AMONG_ACTIVE) {
        meet(warp, executor->lanes, executor->lanes);
        return;
    }
    warp->at_collective |= executor->lanes;
    complete_collectives(warp);
}
