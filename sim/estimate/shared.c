// Requests that stay inside the multiprocessor.
#include "sim/check/costs.h"
#include "sim/estimate/requests.h"

unsigned most_at_one_address(const uint32_t *offsets, LaneMask lanes) {
    unsigned most = 0;
    while (count_lanes(lanes) > most) {
        LaneMask alike = lanes_at_offset(offsets, lanes, offsets[lowest_lane(lanes)]);
        most = LARGER(most, count_lanes(alike));
        lanes &= ~alike;
    }
    return most;
}

unsigned count_addresses(const uint32_t *offsets, LaneMask lanes) {
    unsigned count = 0;
    for (; lanes; count++) lanes &= ~lanes_at_offset(offsets, lanes, offsets[lowest_lane(lanes)]);
    return count;
}

// Shared memory cannot add floats. A lane reads, adds and tries a compare-exchange, and starts
// again if another has changed the word meanwhile. The block's other warps count as well as its
// own.
static unsigned count_tries(const WarpRequest *request, RecentAtomics *recent) {
    const Actor *actor = &request->access->actor;
    if (recent->requests++ % actor->warp->block->warp_count == 0)
        memset(recent->updates, 0, sizeof recent->updates);
    unsigned tries = 0;
    FOR_EACH_LANE (lane, actor->lanes) {
        unsigned updates = ++recent->updates[request->offsets[lane] / BANK_BYTES % RECENT_WORDS];
        tries = LARGER(tries, updates);
    }
    return tries;
}

double serve_shared(const WarpRequest *request, RecentAtomics *recent) {
    const Access *access = request->access;
    const Instruction *instruction = access->actor.instruction;
    LaneMask lanes = access->actor.lanes;
    bool is_update = access->kind == ACCESS_ATOMIC_UPDATE;
    bool adds_floats = is_update && instruction->opcode == OP_ATOMIC &&
                       instruction->variant >= WARPSTEP_ATOMIC_ADD_FLOAT;
    BankUse use = access_writes(access->kind) ? BANKS_WRITTEN : BANKS_READ;
    // The compiler merges a warp's atomics if it sees that they have one address.
    if (is_update && !adds_floats && !request->decoded->has_fixed_address)
        use = request->decoded->bank_use;
    BankPasses passes = count_bank_passes(request->offsets, lanes, request->size, use);
    double cycles = passes.total, latency = CARD.latency.shared + CARD.latency.per_pass * cycles;
    if (adds_floats) {
        cycles *= CARD.multiprocessor.float_atomic * count_tries(request, recent);
        latency = CARD.latency.float_atomic * most_at_one_address(request->offsets, lanes);
    }
    request->demand[UNIT_L1] += cycles;
    *(is_update ? &request->counts->shared_atomics : &request->counts->conflicts) +=
        cycles - (passes.total - passes.conflicts);
    return latency;
}

// The cache gives one address at a time. A constant at a fixed place is simply an operand.
double serve_constant(const WarpRequest *request) {
    if (request->decoded->has_fixed_address) return 0;
    unsigned addresses = count_addresses(request->offsets, request->access->actor.lanes);
    request->demand[UNIT_CONSTANT_CACHE] += CARD.multiprocessor.constant * addresses;
    return CARD.latency.constant + CARD.latency.per_constant * addresses;
}

// The same word of all lanes' local memory is one line, which is taken to be in L1.
double serve_local(const WarpRequest *request) {
    unsigned words = (request->size + BANK_BYTES - 1) / BANK_BYTES;
    unsigned lines = words * count_addresses(request->offsets, request->access->actor.lanes);
    double passes = LARGER(words, lines / CARD.multiprocessor.lines_per_pass);
    request->demand[UNIT_L1] += passes;
    return CARD.latency.l1 + CARD.latency.per_pass * passes;
}
