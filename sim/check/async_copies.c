// A use of memory that an asynchronous copy is still filling. No barrier waits for such a copy, so
// this is a race even between a thread and its own copy.
#include "sim/check/reporter.h"

// The thread whose copy is on its way to these bytes.
static unsigned find_copier(const Access *access, unsigned lane, unsigned otherwise) {
    const Block *block = access->actor.warp->block;
    uint64_t address = access->object->address + access->offsets[lane];
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        for (const PendingCopy *piece = warp->copies; piece != END_OF(warp->copies); piece++)
            if (address - piece->address < piece->size) return warp->first_thread + piece->lane;
    return otherwise;
}

static void report(Reporter *reporter, const Access *access, unsigned lane, const Origin *copy) {
    Actor actor = access->actor;
    actor.lanes = LANE_BIT(lane);
    Site site = actor.instruction->site;
    Cause cause = cause_at(reporter, FINDING_RACE, OP_COPY_ASYNC << 16, site, copy->source);
    Finding *finding = report_in_kernel(reporter, cause, SEVERITY_ERROR, &actor, 1);
    if (!finding) return;
    const Launch *launch = actor_launch(&actor);
    unsigned copier = find_copier(access, lane, copy->thread);
    Label cell = cell_name(reporter, launch, access->object, access->offsets[lane], access->size);
    finding->message =
        format_text("%s %s %s while %s%s asynchronous copy to it is still in flight",
                    actor_name(&actor).text, access_verb(access->kind), cell.text,
                    copier == actor_thread(&actor) ? "its own" : thread_name(launch, copier).text,
                    copier == actor_thread(&actor) ? "" : "'s");
    LOCATE(reporter, finding, site, "%s may not have arrived", cell.text);
    LOCATE(reporter, finding, copy->source, "the copy starts here");
    finding->counted = "accesses";
    finding->note = format_text("__syncthreads() does not wait for an asynchronous copy");
    finding->help = format_text(
        "commit the copy and wait for it, as with __pipeline_commit() and __pipeline_wait_prior(0) "
        "or the pipeline's consumer_wait(); other threads then need a barrier after that wait");
    involve_thread(finding, actor.warp->block->index, copier);
    involve_cell(finding, access->object, access->offsets[lane]);
}

// Two copies to one place are for the race checker to judge.
static void on_access(void *context, const Access *access) {
    if (!actor_launch(&access->actor)->config.kernel->copies_asynchronously) return;
    if (access->actor.instruction->opcode == OP_COPY_ASYNC && access->kind == ACCESS_WRITE) return;
    Reporter *reporter = ((AsyncCopies *)context)->reporter;
    FOR_EACH_LANE (lane, access->actor.lanes) {
        uint8_t number = access->definedness[access->offsets[lane]];
        if (number == DEFINED) continue;
        const Origin *origin = &reporter->machine->origins.entries[number];
        if (origin->kind == ORIGIN_COPY_IN_FLIGHT && !origin->stored)
            report(reporter, access, lane, origin);
    }
}

static void on_launch_begin(void *context, const Launch *launch) {
    if (launch->config.kernel->copies_asynchronously)
        listen_to_accesses(launch->machine, context, on_access);
}

Observer async_copy_observer(AsyncCopies *copies) {
    return (Observer){.context = copies, .launch_begin = on_launch_begin};
}
