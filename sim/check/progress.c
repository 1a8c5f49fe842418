// Launches that do not reach their end: deadlocks, endless loops, failed assertions, full stacks.
#include "sim/check/reporter.h"

#include <inttypes.h>

enum { MAX_GROUPS = 6 };

// The threads that stand on one line and do the same.
typedef struct {
    Site site;
    ThreadState state;
    uint64_t count, block;
    unsigned thread;
} Group;

static void count_in_group(const Reporter *reporter, Group **groups, Group one) {
    Place place = machine_place(reporter->machine, one.site);
    for (size_t i = 0; i < arrlenu(*groups); i++) {
        Place other = machine_place(reporter->machine, (*groups)[i].site);
        if ((*groups)[i].state == one.state && other.line == place.line &&
            other.file == place.file) {
            (*groups)[i].count += one.count;
            return;
        }
    }
    if (arrlen(*groups) < MAX_GROUPS) arrput(*groups, one);
}

static ThreadState state_of(const Block *block, unsigned thread) {
    ThreadState state = thread_state(block, thread);
    return state == THREAD_AT_BARRIER || state == THREAD_AT_COLLECTIVE || state == THREAD_EXITED
               ? state
               : THREAD_READY;
}

// Says where each group of threads stands, starting with that of the fault.
static void locate_groups(const Reporter *reporter, Finding *finding, const Fault *fault,
                          const char *doing) {
    const Launch *launch = actor_launch(&fault->actor);
    const Block *first = fault->actor.warp->block;
    unsigned thread = actor_thread(&fault->actor);
    Group *groups = NULL;
    arrput(groups,
           ((Group){thread_site(first, thread), state_of(first, thread), 0, first->index, thread}));
    for (size_t i = 0; i < arrlenu(launch->resident); i++) {
        const Block *block = launch->resident[i];
        for (thread = 0; thread < block->thread_count; thread++)
            if (state_of(block, thread) != THREAD_EXITED)
                count_in_group(reporter, &groups,
                               (Group){thread_site(block, thread), state_of(block, thread), 1,
                                       block->index, thread});
    }
    for (const Group *group = groups; group && group < groups + arrlen(groups); group++) {
        Label others = group->count > 1 ? label_format(" and %" PRIu64 " more", group->count - 1)
                                        : (Label){""};
        LOCATE(reporter, finding, group->site, "%s of block %s%s: %s",
               thread_name(launch, group->thread).text,
               position_label(launch->config.grid, group->block).text, others.text,
               group->state == THREAD_AT_BARRIER      ? "waiting at this barrier"
               : group->state == THREAD_AT_COLLECTIVE ? "waiting for the rest of the warp"
                                                      : doing);
    }
    arrfree(groups);
}

static void report_deadlock(Reporter *reporter, const Fault *fault) {
    Finding *finding = report_fault(reporter, FINDING_DEADLOCK, fault);
    if (!finding) return;
    const Launch *launch = actor_launch(&fault->actor);
    finding->count = 1;
    finding->message = format_text("%s can never end: %s waits for something that nobody will do",
                                   launch->config.kernel->name, actor_name(&fault->actor).text);
    locate_groups(reporter, finding, fault, "waiting for memory to change");
    uint64_t unstarted = extent_volume(launch->config.grid) - launch->blocks_started;
    if (launch->config.kernel->has_partial_barriers) {
        finding->help = format_text(
            "if that is a barrier, count its arrivals: each round needs as many as it "
            "was told to expect, and a thread that has returned or waits elsewhere makes none");
    } else if (unstarted) {
        finding->note = format_text("%s cannot start until one of the %zu resident blocks ends",
                                    amount(unstarted, "block").text, arrlenu(launch->resident));
        finding->help = format_text("wait only for blocks that have started: take tickets with "
                                    "atomicAdd, or split the kernel into two launches");
    } else {
        finding->help = format_text("find who should write the value, and why it never does: is "
                                    "the index right, or is the writer itself waiting?");
    }
}

static void report_step_limit(Reporter *reporter, const Fault *fault) {
    Finding *finding = report_fault(reporter, FINDING_STEP_LIMIT, fault);
    if (!finding) return;
    finding->count = 1;
    finding->message = format_text("%s does not end: no block finished in %" PRIu64 " steps",
                                   actor_launch(&fault->actor)->config.kernel->name,
                                   reporter->machine->options.max_steps);
    locate_groups(reporter, finding, fault, "still running");
    finding->help = format_text("check that the loop's condition becomes false for every thread; "
                                "if the kernel is just long, raise --max-steps");
}

static void report_stack_overflow(Reporter *reporter, const Fault *fault) {
    Finding *finding = report_fault(reporter, FINDING_STACK_OVERFLOW, fault);
    if (!finding) return;
    const Kernel *kernel = actor_launch(&fault->actor)->config.kernel;
    finding->count = 1;
    if (fault->actor.instruction->opcode == OP_CALL && kernel->local_bytes <= MAX_LOCAL_BYTES) {
        size_t depth = arrlenu(fault->actor.warp->frames[lowest_lane(fault->actor.lanes)]);
        finding->message = format_text("%s runs out of stack, %s deep",
                                       actor_name(&fault->actor).text, amount(depth, "call").text);
        LOCATE(reporter, finding, fault->actor.instruction->site, "this call does not fit");
        finding->help =
            format_text("give the recursion a case that ends it, or turn it into a loop");
        return;
    }
    finding->message =
        format_text("each thread of %s needs %u bytes of local memory, which is too much",
                    kernel->name, kernel->local_bytes);
    LOCATE(reporter, finding, kernel->declared, "the launch fails");
    finding->note = format_text("the limit is %d bytes a thread", MAX_LOCAL_BYTES);
    finding->help = format_text("keep large arrays in a buffer from cudaMalloc");
}

static void report_assertion(Reporter *reporter, const Fault *fault) {
    Finding *finding = report_fault(reporter, FINDING_ASSERT, fault);
    if (!finding) return;
    Label thread = actor_name(&fault->actor);
    bool is_trap = fault->kind == FAULT_TRAP;
    finding->message = is_trap ? format_text("%s reaches a trap", thread.text)
                               : format_text("%s fails the assertion %s", thread.text, fault->text);
    LOCATE(reporter, finding, fault->actor.instruction->site, "the launch ends here");
    finding->counted = "threads";
    if (is_trap && fault->text)
        finding->note = format_text("%s", fault->text);
    else if (is_trap)
        finding->note = format_text("that is a call of __trap(), or the end of a function that "
                                    "should have returned a value");
}

static void on_fault(void *context, const Fault *fault) {
    switch (fault->kind) {
    case FAULT_DEADLOCK: report_deadlock(context, fault); break;
    case FAULT_STEP_LIMIT: report_step_limit(context, fault); break;
    case FAULT_STACK_OVERFLOW: report_stack_overflow(context, fault); break;
    case FAULT_ASSERT:
    case FAULT_TRAP: report_assertion(context, fault); break;
    default: break;
    }
}

static void on_host_fault(void *context, const HostFault *fault) {
    Reporter *reporter = context;
    if (fault->kind != HOST_DEADLOCK && fault->kind != HOST_TOO_MANY_THREADS) return;
    FindingKind kind = fault->kind == HOST_DEADLOCK ? FINDING_DEADLOCK : FINDING_STEP_LIMIT;
    Finding *finding = findings_add(reporter->findings, cause_at(reporter, kind, 0, fault->site, 0),
                                    SEVERITY_ERROR, 1);
    if (!finding) return;
    finding->counted = "times";
    if (kind == FINDING_STEP_LIMIT) {
        finding->message =
            format_text("%s is launched with %" PRIu64 " threads, too many to simulate",
                        fault->call, fault->size);
        LOCATE(reporter, finding, fault->site, "refused");
        finding->note = format_text("the limit is %" PRIu64 " threads a launch", fault->limit);
        finding->help = format_text("check the size of the grid, or raise --max-threads");
        return;
    }
    Label awaited = fault->object ? cell_name(reporter, NULL, fault->object, fault->offset,
                                              LARGER(fault->size, 1))
                                  : label_format("a stream or an event");
    finding->message =
        format_text("the host waits for %s, which nobody is left to change", awaited.text);
    LOCATE(reporter, finding, fault->site, "the host waits here");
    finding->help = format_text("find who should write the value, and why it never does: has the "
                                "kernel ended, or is it waiting for the host?");
}

Observer progress_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .fault = on_fault, .host_fault = on_host_fault};
}
