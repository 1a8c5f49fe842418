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
}

Observer convergence_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .fault = on_fault, .launch_end = on_launch_end};
}
