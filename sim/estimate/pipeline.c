#include "sim/estimate/pipeline.h"

#include "sim/estimate/card.h"

void pipeline_init(Pipeline *pipeline, const Kernel *kernel, unsigned warp_count) {
    *pipeline =
        (Pipeline){.warp_count = warp_count, .row_count = kernel->row_count + WIDE_LOAD_ROWS};
    for (unsigned i = 0; i < warp_count; i++)
        pipeline->warps[i].ready = allocate(pipeline->row_count, sizeof(Cycles));
}

void pipeline_free(Pipeline *pipeline) {
    for (unsigned i = 0; i < pipeline->warp_count; i++) free(pipeline->warps[i].ready);
}

void pipeline_start_block(Pipeline *pipeline) {
    // A thread's position and the kernel's arguments come from the constant cache.
    Cycles start = cycles_after((Cycles){0}, CARD.latency.constant);
    for (WarpClock *warp = pipeline->warps; warp < pipeline->warps + pipeline->warp_count; warp++) {
        *warp = (WarpClock){.ready = warp->ready, .floor = start, .horizon = start};
        memset(warp->ready, 0, pipeline->row_count * sizeof(Cycles));
    }
    pipeline->phase_start = start;
    pipeline->phase_slots = pipeline->phase_l1 = 0;
}

static void end_basic_block(WarpClock *warp, double latency) {
    warp->floor = later_of(cycles_after(warp->floor, warp->issued), warp->horizon);
    warp->horizon = warp->floor = cycles_after(warp->floor, latency);
    warp->issued = 0;
}

static void set_result(WarpClock *warp, const MachineInstruction *decoded, Cycles ready) {
    for (unsigned i = 0; i < decoded->result.count; i++)
        warp->ready[decoded->result.first + i] = ready;
}

static double steering_latency(const Actor *actor) {
    const Instruction *instruction = actor->instruction;
    const Instruction *code = actor->warp->block->launch->config.kernel->code;
    if (instruction->opcode == OP_FENCE) {
        uint32_t ordering = warp_row(actor->warp, instruction->ordering)[lowest_lane(actor->lanes)];
        return WARPSTEP_SCOPE_OF(ordering) > WARPSTEP_SCOPE_BLOCK ? CARD.latency.fence : 0;
    }
    if (instruction->opcode == OP_JUMP)
        return &code[instruction->target] <= instruction ? CARD.latency.loop : 0;
    return instruction->opcode == OP_BRANCH ? CARD.latency.branch : 0;
}

// A wait spares the latest groups, as many as its operand says.
static void follow_copies(WarpClock *warp, const Actor *actor, Cycles *start) {
    if (actor->instruction->opcode == OP_COMMIT_COPIES) warp->copy_group++;
    if (actor->instruction->opcode != OP_AWAIT_COPIES) return;
    uint32_t spared = warp_row(actor->warp, actor->instruction->a)[lowest_lane(actor->lanes)];
    for (uint32_t age = spared + 1; age < COPY_GROUPS && age > spared; age++)
        *start = later_of(*start, warp->copies[(warp->copy_group - age) % COPY_GROUPS]);
    warp->floor = *start;
}

double pipeline_issue(Pipeline *pipeline, const Actor *actor, const MachineInstruction *decoded) {
    WarpClock *warp = &pipeline->warps[actor->warp->index];
    Cycles start = warp->floor;
    for (unsigned i = 0; i < decoded->operand_count; i++)
        start = later_of(start, warp->ready[decoded->operands[i].first]);
    follow_copies(warp, actor, &start);
    pipeline->start = start;
    set_result(warp, decoded, cycles_after(start, decoded->cost.latency));
    double waited = 0;
    if (decoded->cost.slots) {
        waited = LARGER(start.cold - warp->horizon.cold, 0);
        warp->horizon = later_of(warp->horizon, start);
    }
    if (!decoded->is_predicated) {
        warp->issued += LARGER(decoded->cost.slots, decoded->cost.cycles);
        pipeline->phase_slots += decoded->cost.slots;
    }
    const Instruction *instruction = actor->instruction;
    if (has_property(instruction, HAS_TARGET | ENDS) || instruction->opcode == OP_FENCE)
        end_basic_block(warp, steering_latency(actor));
    return waited;
}

static Cycles earlier_of(Cycles a, Cycles b) {
    return (Cycles){SMALLER(a.warm, b.warm), SMALLER(a.cold, b.cold)};
}

void pipeline_access(Pipeline *pipeline, const Access *access, const MachineInstruction *decoded,
                     Cycles latency, bool may_alias) {
    WarpClock *warp = &pipeline->warps[access->actor.warp->index];
    Cycles *stores = &warp->stores[access->object->space == SPACE_SHARED], start = pipeline->start;
    if (may_alias && !decoded->passes_stores) start = later_of(start, *stores);
    if (may_alias && access_writes(access->kind)) *stores = later_of(*stores, start);
    if (!decoded->result.count) {
        // The read of a copy. Unless that is asynchronous, the warp waits so that it can write.
        bool is_asynchronous = access->actor.instruction->opcode == OP_COPY_ASYNC;
        Cycles *waiter =
            is_asynchronous ? &warp->copies[warp->copy_group % COPY_GROUPS] : &warp->horizon;
        if (access->kind == ACCESS_READ)
            *waiter =
                later_of(*waiter, (Cycles){start.warm + latency.warm, start.cold + latency.cold});
        return;
    }

    // With no register to spare, a load stays where the source has it.
    unsigned registers = (decoded->request_bytes + 3) / 4 + 2 * decoded->has_own_address;
    Cycles vacant = warp->hoisted[(warp->next_hoisted + registers - 1) % HOISTED_REGISTERS];
    start = later_of(start, earlier_of(vacant, warp->horizon));
    warp->horizon = later_of(warp->horizon, start);
    Cycles ready = {start.warm + latency.warm, start.cold + latency.cold};
    while (registers--) warp->hoisted[warp->next_hoisted++ % HOISTED_REGISTERS] = ready;
    set_result(warp, decoded, ready);
    if (decoded->wide_row) warp->ready[decoded->wide_row] = ready;
}

Cycles pipeline_meet(Pipeline *pipeline, double latency) {
    double busy = LARGER(pipeline->phase_slots / SCHEDULERS, pipeline->phase_l1);
    Cycles time = cycles_after(pipeline->phase_start, busy);
    for (unsigned i = 0; i < pipeline->warp_count; i++) {
        end_basic_block(&pipeline->warps[i], 0);
        time = later_of(time, pipeline->warps[i].floor);
    }
    time = cycles_after(time, latency);
    for (unsigned i = 0; i < pipeline->warp_count; i++)
        pipeline->warps[i].floor = pipeline->warps[i].horizon = time;
    pipeline->phase_start = time;
    pipeline->phase_slots = pipeline->phase_l1 = 0;
    return time;
}
