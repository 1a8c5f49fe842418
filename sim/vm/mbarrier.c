// An mbarrier, which is what cuda::barrier and cuda::pipeline are made of: eight bytes of shared
// memory that count arrivals, and bytes that bulk copies still owe. When both counts reach zero its
// *phase* is over, and the next begins. Arriving never waits; a thread waits by testing the phase.
#include "sim/vm/async_copy.h"
#include "sim/vm/cluster.h"

typedef struct {
    uint64_t pending : 20, expected : 20;
    int64_t owed_bytes : 21;
    uint64_t phase : 2, is_valid : 1;
} Mbarrier;

// One lane's use of one barrier.
typedef struct {
    const Executor *executor;
    unsigned lane;
    Block *owner;
    uint64_t number; // tells it from the owner's other barriers
    Mbarrier state;
} Use;

static Mbarrier unpack(uint64_t bits) {
    Mbarrier state;
    memcpy(&state, &bits, sizeof state);
    return state;
}

static uint64_t pack(Mbarrier state) {
    uint64_t bits;
    memcpy(&bits, &state, sizeof bits);
    return bits;
}

// Shared memory has at most 2^18 bytes. Even and odd phases order different accesses.
static uint64_t number_of(const Span *span, unsigned lane) {
    uint64_t object = span->object->declaration->is_dynamic ? 0 : span->object->id + 1;
    return (object + 1) << 20 | span->offsets[lane];
}

static void notify(const Use *use, Actor actor, bool arrives, unsigned phase) {
    Rendezvous rendezvous = {actor, arrives, false, use->owner->index, use->number + phase % 2};
    NOTIFY(use->owner->launch->machine, rendezvous, &rendezvous);
}

// The blocks of a cluster may all have tied copies to one barrier, so this tells them apart.
static uint64_t tie_of(const Use *use) { return use->number ^ use->owner->index << 44; }

// Those that wait for any mbarrier look again. Only the barrier's own block can wait for it.
static void wake_waiters(Block *block) {
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        warp_retry(warp, OP_MBARRIER);
}

static void end_phase_if_due(Use *use) {
    if (use->state.pending || use->state.owed_bytes) return;
    use->state.pending = use->state.expected;
    use->state.phase++;
    wake_waiters(use->owner);
}

static void arrive(Use *use, uint32_t count, bool drops) {
    if (count > use->state.pending) {
        raise_misuse(use->executor, LANE_BIT(use->lane), MISUSE_MBARRIER_ARRIVAL,
                     use->state.expected);
        return;
    }
    if (drops) use->state.expected -= count;
    use->state.pending -= count;
    end_phase_if_due(use);
}

static void owe(Use *use, int64_t bytes) {
    use->state.owed_bytes += bytes;
    end_phase_if_due(use);
}

// Changes the state, and returns the instruction's result.
static uint64_t apply(Use *use, WarpstepMbarrier operation, uint64_t value) {
    Mbarrier before = use->state;
    if (operation >= WARPSTEP_MBARRIER_TIE && operation <= WARPSTEP_MBARRIER_TIE_BYTES)
        tie_copies(use->executor, use->lane, tie_of(use), before.phase);
    switch (operation) {
    case WARPSTEP_MBARRIER_INIT: use->state = (Mbarrier){value, value, .is_valid = true}; break;
    case WARPSTEP_MBARRIER_INVALIDATE: use->state = (Mbarrier){0}; break;
    case WARPSTEP_MBARRIER_ARRIVE: arrive(use, (uint32_t)value, false); break;
    case WARPSTEP_MBARRIER_DROP: arrive(use, (uint32_t)value, true); break;
    case WARPSTEP_MBARRIER_EXPECT_BYTES: owe(use, (uint32_t)value); break;
    case WARPSTEP_MBARRIER_TIE: break;
    case WARPSTEP_MBARRIER_TIE_ARRIVAL: arrive(use, 1, false); break;
    case WARPSTEP_MBARRIER_TIE_BYTES: owe(use, -(int64_t)(uint32_t)value); break;
    case WARPSTEP_MBARRIER_TEST: return unpack(value).phase != before.phase;
    case WARPSTEP_MBARRIER_TEST_PARITY: return value % 2 != before.phase % 2;
    }
    return pack(before);
}

// The lanes have seen a phase end, so the copies that were tied to it must be there.
static void depart(const Use *use, LaneMask lanes) {
    const Launch *launch = use->owner->launch;
    unsigned ended = use->state.phase + 1; // only its parity counts
    for (ptrdiff_t i = 0; i < arrlen(launch->resident); i++) {
        Block *block = launch->resident[i];
        if (!share_cluster(block, use->owner)) continue;
        for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
            Actor copiers = land_tied_copies(warp, tie_of(use), use->state.phase);
            if (copiers.lanes) notify(use, copiers, true, ended);
        }
    }
    notify(use, actor_of(use->executor, lanes), false, ended);
}

static AccessKind access_kind(WarpstepMbarrier operation) {
    if (operation == WARPSTEP_MBARRIER_INIT) return ACCESS_WRITE;
    return operation >= WARPSTEP_MBARRIER_TEST ? ACCESS_ATOMIC_READ : ACCESS_ATOMIC_UPDATE;
}

// Lanes in a row that use one barrier in one phase are told to the observers together.
static void announce_order(const Use *use, WarpstepMbarrier operation, LaneMask lanes) {
    if (!lanes || !use->executor) return;
    if (operation >= WARPSTEP_MBARRIER_TEST)
        depart(use, lanes);
    else if (operation == WARPSTEP_MBARRIER_ARRIVE || operation == WARPSTEP_MBARRIER_DROP)
        notify(use, actor_of(use->executor, lanes), true, use->state.phase);
}

static bool is_usable(const Use *use, WarpstepMbarrier operation, Storage cell) {
    if (operation == WARPSTEP_MBARRIER_INIT ||
        (cell.definedness[0] == DEFINED && use->state.is_valid))
        return true;
    raise_misuse(use->executor, LANE_BIT(use->lane), MISUSE_MBARRIER_UNSET, 0);
    return false;
}

// Returns the lanes whose test failed.
static LaneMask apply_to_span(const Executor *executor, const Span *span) {
    const Instruction *instruction = executor->instruction;
    const WarpstepMbarrier operation = instruction->variant;
    AtomicValues values;
    LaneMask failed = 0, alike = 0;
    Use first = {0};
    FOR_EACH_LANE (lane, span->lanes) {
        Storage cell = span_cell(executor, span, lane);
        uint64_t bits = read_bytes(cell.bytes, sizeof bits);
        Use use = {executor, lane, span->owner ? span->owner : executor->warp->block,
                   number_of(span, lane), unpack(bits)};
        if (!is_usable(&use, operation, cell)) return 0;
        if (use.number != first.number || use.state.phase != first.state.phase) {
            announce_order(&first, operation, alike);
            first = use;
            alike = 0;
        }
        uint64_t result =
            apply(&use, operation, warp_read_64(executor->warp, instruction->c, lane));
        write_value(executor->warp, instruction->result, 2, lane, result);
        *(operation >= WARPSTEP_MBARRIER_TEST && !result ? &failed : &alike) |= LANE_BIT(lane);
        for (unsigned half = 0; half < 2; half++) {
            values.found[half][lane] = (uint32_t)(bits >> 32 * half);
            values.written[half][lane] = (uint32_t)(pack(use.state) >> 32 * half);
        }
        write_cell(executor, cell, pack(use.state), sizeof bits);
        memset(cell.definedness, DEFINED, sizeof bits);
    }
    Access access =
        describe_atomic(executor, span, access_kind(operation), sizeof(Mbarrier), &values);
    access.scope = WARPSTEP_SCOPE_DEVICE;
    announce_access(executor, span, &access);
    announce_order(&first, operation, alike);
    return failed;
}

// Lanes that would only go round their loop and test again wait here instead.
void execute_mbarrier(Executor *executor) {
    MemoryRequest request;
    make_request(executor, access_kind(executor->instruction->variant), &request);
    request.size = request.alignment = sizeof(Mbarrier);
    LaneMask waiting = 0;
    for (Span span; next_span(executor, &request, &span);)
        if (span.object->space == SPACE_SHARED)
            waiting |= apply_to_span(executor, &span);
        else
            raise_misuse(executor, span.lanes, MISUSE_MBARRIER_SPACE, 0);
    if (!(executor->instruction->flags & POLLS)) waiting = 0;
    if (waiting) warp_wait_at_partial_barrier(executor->warp, pc_of(executor), waiting);
    if (waiting != executor->lanes)
        warp_add_path(executor->warp, pc_of(executor) + 1, executor->lanes & ~waiting);
}

bool time_out_mbarriers(Block *block) {
    bool has_any = false;
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        for (LaneMask rest = warp->at_partial_barrier, lanes; rest; rest &= ~lanes) {
            lanes = warp_parked_with(warp, rest);
            if (parked_instruction(warp, lowest_lane(lanes))->opcode != OP_MBARRIER) continue;
            warp_resume(warp, warp->parked_at[lowest_lane(lanes)] + 1, lanes);
            has_any = true;
        }
    return has_any;
}
