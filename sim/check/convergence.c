// Threads that should meet and do not: at a block's barrier, or at a warp's shuffle or vote.
#include "sim/check/reporter.h"

#include <inttypes.h>

static Finding *report_pair(Reporter *reporter, FindingKind kind, Severity severity,
                            const Fault *fault, Site other) {
    const Actor *actor = &fault->actor;
    Cause cause = cause_at(reporter, kind, fault->kind, actor->instruction->site, other);
    Finding *finding = report_in_kernel(reporter, cause, severity, actor, 1);
    if (!finding) return NULL;
    finding->counted = "times";
    involve_thread(finding, actor->warp->block->index, fault->other_thread);
    LOCATE(reporter, finding, actor->instruction->site, "%s waits here", actor_name(actor).text);
    return finding;
}

static void report_mismatch(Reporter *reporter, const Fault *fault) {
    reporter->confused_launch = actor_launch(&fault->actor);
    Finding *finding =
        report_pair(reporter, FINDING_BARRIER_DIVERGENCE, SEVERITY_ERROR, fault, fault->other_site);
    if (!finding) return;
    Label other = thread_name(actor_launch(&fault->actor), fault->other_thread);
    finding->message = format_text("%s and %s wait at different barriers",
                                   actor_name(&fault->actor).text, other.text);
    LOCATE(reporter, finding, fault->other_site, "%s waits here", other.text);
    finding->note = format_text("%u of the block's %u threads went another way; a GPU may hang or "
                                "let them pass",
                                fault->other_count, fault->actor.warp->block->thread_count);
    finding->help =
        format_text("move __syncthreads() out of any if or loop whose condition differs "
                    "between threads");
}

// Every later barrier misses the same threads, so the place where they left is the cause.
static void report_exited(Reporter *reporter, const Fault *fault) {
    const Actor *actor = &fault->actor;
    if (reporter->confused_launch == actor_launch(actor)) return;
    Cause cause = cause_at(reporter, FINDING_BARRIER_DIVERGENCE, fault->kind, fault->other_site, 0);
    Finding *finding = report_in_kernel(reporter, cause, SEVERITY_WARNING, actor, 1);
    if (!finding) return;
    Label other = thread_name(actor_launch(actor), fault->other_thread);
    finding->message =
        format_text("%s has returned, and never reaches the barrier at which %s waits", other.text,
                    actor_name(actor).text);
    LOCATE(reporter, finding, actor->instruction->site, "%s waits here", actor_name(actor).text);
    LOCATE(reporter, finding, fault->other_site, "the last line of %s", other.text);
    finding->note = format_text("%u of the block's %u threads are gone; recent GPUs do not wait "
                                "for them, but their share of the work is not done",
                                fault->other_count, actor->warp->block->thread_count);
    finding->help = format_text("let every thread reach the barrier, and guard only the accesses");
    finding->counted = "times";
    involve_thread(finding, actor->warp->block->index, fault->other_thread);
}

static void report_rounds(Reporter *reporter, const Actor *actor, unsigned other_thread) {
    const Launch *launch = actor_launch(actor);
    const Instruction *check = actor->instruction;
    reporter->confused_launch = launch;
    Cause cause = cause_at(reporter, FINDING_BARRIER_DIVERGENCE, 0, check->site, 0);
    Finding *finding = report_in_kernel(reporter, cause, SEVERITY_ERROR, actor, 1);
    if (!finding) return;
    finding->message = format_text("%s and %s meet at a barrier in different rounds of a loop",
                                   thread_name(launch, other_thread).text, actor_name(actor).text);
    LOCATE(reporter, finding, check->site, "one of them has skipped this in some round");
    finding->note = format_text("a GPU only counts arrivals, so it lets them pass with the work of "
                                "different rounds mixed up");
    finding->help = format_text("let every thread reach the barrier in every round: put an if "
                                "around the work in place of continue, and give loops the same "
                                "bounds in all threads");
    finding->counted = "times";
    involve_thread(finding, actor->warp->block->index, other_thread);
}

static void check_round(Reporter *reporter, const Actor *actor) {
    const Warp *warp = actor->warp;
    const uint32_t *rounds = warp_row(warp, actor->instruction->a);
    Arrival *first = &reporter->arrival;
    if (first->block != warp->block || first->barriers_passed != warp->block->barriers_passed)
        *first =
            (Arrival){warp->block, warp->block->barriers_passed, rounds[lowest_lane(actor->lanes)],
                      actor->instruction, actor_thread(actor)};
    // Different barriers are a finding of their own.
    FOR_EACH_LANE (lane, first->check == actor->instruction ? actor->lanes : 0) {
        if (rounds[lane] == first->round) continue;
        if (reporter->confused_launch != actor_launch(actor))
            report_rounds(reporter, &(Actor){warp, actor->instruction, LANE_BIT(lane)},
                          first->thread);
        return;
    }
}

static void on_block_end(void *context, const Block *block) {
    Reporter *reporter = context;
    reporter->arrival.block = NULL;
    if (reporter->ended.launch != block->launch)
        reporter->ended = (EndedBlock){block->launch, block->index, thread_site(block, 0)};
}

// A block's barrier leaves out threads that have returned, but the grid's counts every block.
static void on_grid_barrier(void *context, const Launch *launch) {
    Reporter *reporter = context;
    const EndedBlock *ended = &reporter->ended;
    if (ended->launch != launch) return;
    const Block *block = launch->resident[0];
    unsigned thread = first_live_thread(block), size = block->warps->size;
    Actor actor = {&block->warps[thread / size],
                   &launch->config.kernel->code[thread_pc(block, thread)], LANE_BIT(thread % size)};
    Cause cause = cause_at(reporter, FINDING_BARRIER_DIVERGENCE, 0, ended->site, 0);
    Finding *finding = report_in_kernel(reporter, cause, SEVERITY_ERROR, &actor, 1);
    reporter->confused_launch = launch;
    if (!finding) return;
    Label name = position_label(launch->config.grid, ended->index);
    finding->message = format_text(
        "block %s has ended, and never reaches the grid's barrier at which the others wait",
        name.text);
    LOCATE(reporter, finding, actor.instruction->site, "a GPU waits here for ever");
    LOCATE(reporter, finding, ended->site, "the last line of block %s", name.text);
    finding->help = format_text("let every thread reach grid.sync(), and guard only the accesses");
    finding->counted = "times";
}

static void warn_of_narrowed_mask(Reporter *reporter, const Actor *actor) {
    const Instruction *check = actor->instruction;
    Cause cause = cause_at(reporter, FINDING_WARP_MASK, 0, check->site, 0);
    Finding *finding = report_in_kernel(reporter, cause, SEVERITY_WARNING, actor, 1);
    if (!finding) return;
    finding->message =
        format_text("the mask %#" PRIx64 " is cut to 32 bits, which drops lanes 32 to 63",
                    warp_read_64(actor->warp, check->a, lowest_lane(actor->lanes)));
    LOCATE(reporter, finding, check->site, "this has a bit for each of 64 lanes");
    finding->help = format_text("keep it in an unsigned long long, and use __popcll, __ffsll and "
                                "1ull << lane");
    finding->counted = "times";
}

static void on_check(void *context, const Actor *actor) {
    if (actor->instruction->variant == WARPSTEP_CHECK_ROUND) check_round(context, actor);
    if (actor->instruction->variant == WARPSTEP_CHECK_NARROWED_MASK)
        warn_of_narrowed_mask(context, actor);
}

static void report_absent_lane(Reporter *reporter, const Fault *fault) {
    if (!(fault->actor.lanes & fault->mask)) return; // it is the callers that do not belong
    Finding *finding = report_pair(reporter, FINDING_WARP_MASK, SEVERITY_ERROR, fault, 0);
    if (!finding) return;
    unsigned lane = fault->other_thread % fault->actor.warp->size;
    finding->message = format_text("the mask %#" PRIx64 " names lane %u, which does not take part",
                                   fault->mask, lane);
    LOCATE(reporter, finding, fault->other_site, "%s (lane %u) is here instead",
           thread_name(actor_launch(&fault->actor), fault->other_thread).text, lane);
    finding->note = format_text("%s of the mask did not come with that same mask; a GPU may hang",
                                amount(fault->other_count, "lane").text);
    finding->help = format_text("let the whole warp make the call, or take the mask from "
                                "__ballot_sync before the branch");
}

static void report_outsider(Reporter *reporter, const Fault *fault) {
    Finding *finding = report_fault(reporter, FINDING_WARP_MASK, fault);
    if (!finding) return;
    unsigned lane = lowest_lane(fault->actor.lanes);
    finding->message = format_text("%s is lane %u, which its own mask %#" PRIx64 " leaves out",
                                   actor_name(&fault->actor).text, lane, fault->mask);
    LOCATE(reporter, finding, fault->actor.instruction->site, "called by lane %u", lane);
    finding->counted = "calls";
    finding->help =
        format_text("the mask must have a bit for every lane that makes the call%s",
                    fault->actor.warp->size > 32 ? "; with 64 lanes it has 64 bits" : "");
}

static void on_fault(void *context, const Fault *fault) {
    switch (fault->kind) {
    case FAULT_BARRIER_MISMATCH: report_mismatch(context, fault); break;
    case FAULT_BARRIER_EXITED: report_exited(context, fault); break;
    case FAULT_MASK_LANE_ABSENT: report_absent_lane(context, fault); break;
    case FAULT_MASK_LACKS_CALLER: report_outsider(context, fault); break;
    default: break;
    }
}

static void on_launch_end(void *context, const Launch *launch) {
    Reporter *reporter = context;
    if (reporter->confused_launch == launch) reporter->confused_launch = NULL;
    if (reporter->ended.launch == launch) reporter->ended.launch = NULL;
    reporter->arrival.block = NULL;
}

Observer convergence_observer(Reporter *reporter) {
    return (Observer){.context = reporter,
                      .fault = on_fault,
                      .check = on_check,
                      .block_end = on_block_end,
                      .grid_barrier = on_grid_barrier,
                      .launch_end = on_launch_end};
}
