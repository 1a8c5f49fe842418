// Chooses the cure for a cause. tests/system/advice.c applies each one, and sees that it works.
#include "sim/check/race/causes.h"

static Advice say(const char *note, const char *help) {
    return (Advice){format_text("%s", note), format_text("%s", help)};
}

// ---- Threads that make no attempt at order

static const char BLOCKS_NOTE[] =
    "blocks run in any order, and __syncthreads() only joins the threads of one block";
static const char BARRIER_NOTE[] = "no barrier lies between them";

static Advice advise_index(const RaceCause *cause) {
    return (Advice){
        format_text("the kernel never uses %s, so these threads do the very same work",
                    cause->main.unused_coordinate),
        format_text(
            "give each thread cells of its own: make the index from threadIdx and blockIdx, "
            "as in blockIdx.x * blockDim.x + threadIdx.x%s",
            cause->facts_of_all & FACT_UPDATE ? "; or, if they are meant to add to one "
                                                "cell, use atomicAdd"
                                              : "")};
}

static Advice advise_atomic(const RaceCause *cause) {
    static const char LOST[] = "both may read the old value, and then one update is lost";
    switch (cause->main.update) {
    case UPDATE_SUM:
        return say(LOST,
                   cause->facts_of_all & FACT_INDEXED
                       ? "if threads are meant to share cells, use an atomic, such as atomicAdd; "
                         "if each is meant to have its own, check the index and its guard"
                       : "use an atomic, such as atomicAdd, or give each thread its own cell");
    case UPDATE_CLAIM:
        if (cause->main.facts & FACT_WITH_ATOMIC && !cause->main.plain_side_writes)
            return say(
                "a plain read is not atomic, even just before an atomic",
                "leave the read out and use the value that the atomic returns, or read through a "
                "volatile pointer");
        return say(
            "both may pass the test before either has written",
            "test and write in one step with atomicCAS, and act on the value that it returns");
    default:
        return say(LOST,
                   "read and write in one atomic step: atomicMax, atomicMin and their like, or "
                   "a loop round atomicCAS; or give each thread its own cell");
    }
}

static Advice advise_own_cell(const RaceCause *cause) {
    if (!(cause->facts_of_all & FACT_SAME_VALUE))
        return say(cause->main.distance == SAME_LAUNCH ? BLOCKS_NOTE : "the last to write wins",
                   "give each thread its own cell: check the index, or let only one thread write");
    return say("the result is the same whoever comes last, but one write would do",
               cause->facts_of_all & FACT_INDEXED
                   ? "if each thread was to write its own cell, check the index; if not, let one "
                     "thread write it, or use atomicExch"
                   : "let one thread write it, or use atomicExch");
}

// Order alone would hide the race here, and keep the wrong answer if the cells were to differ.
static Advice advise_overlap(const RaceCause *cause) {
    return (Advice){format_text("two lines write one cell, and the last to write wins"),
                    format_text("if they are meant for different cells, they overlap: check each "
                                "index and offset. If one is to replace the other, %s",
                                cause->main.distance == SAME_LAUNCH
                                    ? "put them in separate launches"
                                    : "call __syncthreads() between them")};
}

static Advice advise_across_blocks(const RaceCause *cause) {
    const Diagnosis *pair = &cause->main;
    if (pair->facts & FACT_WITH_ATOMIC)
        return say(
            BLOCKS_NOTE,
            pair->plain_side_writes
                ? "write it before or after this kernel, with cudaMemset or a launch of its own"
                : "read it after this kernel has ended, or use the value that the atomic "
                  "returns");
    if (pair->facts & FACT_READ_FIRST)
        return say(BLOCKS_NOTE,
                   pair->facts & FACT_IN_LOOP
                       ? "read from one array and write to another; if each round needs "
                         "the last one's results, launch once a round and swap the two"
                       : "read from one array and write to another, so that no block "
                         "changes what another has yet to read");
    return say(BLOCKS_NOTE, "end the kernel between the two, and launch another for the rest");
}

// Where the barriers go, given that `sync` is the right one.
static char *place_barriers(const RaceCause *cause, const char *sync) {
    unsigned any = cause->facts_of_any, all = cause->facts_of_all;
    bool reads_first = cause->main.facts & FACT_READ_FIRST;
    // In lockstep, a race within a round would have shown in the order of the code.
    bool only_between_rounds =
        all & FACT_BARE_LOOP && all & FACT_IN_LOCKSTEP && !(any & FACT_FORWARD);
    if (only_between_rounds)
        return format_text("call %s at the end of each round of the loop", sync);
    // As in a sorting network, whose threads each swap a pair of their own in a round.
    if (all & FACT_BARE_LOOP && all & FACT_IN_BRANCH && reads_first && !(any & FACT_ONE_LINE))
        return format_text("call %s at the end of each round of the loop, and between the reads "
                           "and the writes if threads share a cell within a round",
                           sync);
    if (all & FACT_NEXT_ROUND)
        return format_text("call %s at the end of each round too, before the next one %s the cell",
                           sync, reads_first ? "reads" : "overwrites");
    if (cause->gap.first + 1 >= cause->gap.end && any & FACT_READ_FIRST && any & FACT_ONE_LINE)
        return format_text("in each step, read into a local, call %s, write, and call %s again",
                           sync, sync);
    if (cause->gap.first + 1 >= cause->gap.end)
        return format_text("call %s wherever writing a cell turns to reading it, or back", sync);
    const char *again =
        any & FACT_BARE_LOOP ? ", and again at the end of each round of the loop" : "";
    if (reads_first && all & FACT_ONE_LINE)
        return format_text("read into a local, call %s, then write%s", sync,
                           *again ? "; call it again at the end of each round of the loop" : "");
    return format_text(reads_first ? "call %s after the read, before the cell is overwritten%s"
                                   : "call %s after the write, before the cell is used again%s",
                       sync, again);
}

static Advice advise_barrier(const RaceCause *cause) {
    unsigned any = cause->facts_of_any, all = cause->facts_of_all;
    // A branch that only one warp takes cannot hold a __syncthreads().
    bool is_for_warp = cause->main.distance == SAME_WARP &&
                       (all & FACT_VOLATILE || (all & FACT_MANY_WARPS && all & FACT_ONE_BRANCH));
    char *places = place_barriers(cause, is_for_warp ? "__syncwarp()" : "__syncthreads()");
    const char *note = !is_for_warp ? BARRIER_NOTE
                       : all & FACT_VOLATILE
                           ? "lanes of a warp need not move together, and volatile "
                             "does not order them"
                           : "lanes of a warp need not move together";
    const char *rest = is_for_warp            ? "; every lane must get to it. Or use shuffles"
                       : any & FACT_IN_BRANCH ? "; every thread must get to the barrier"
                                              : "";
    Advice advice = {format_text("%s", note), format_text("%s%s", places, rest)};
    free(places);
    return advice;
}

static Advice advise_in_launch(const RaceCause *cause) {
    if (cause->main.unused_coordinate) return advise_index(cause);
    if (cause->facts_of_any & FACT_LOST_UPDATE || cause->facts_of_all & FACT_UPDATE)
        return advise_atomic(cause);
    if (cause->facts_of_all & FACT_OVERWRITES) return advise_own_cell(cause);
    if (cause->facts_of_all & FACT_BOTH_STORE) return advise_overlap(cause);
    return cause->main.distance == SAME_LAUNCH ? advise_across_blocks(cause)
                                               : advise_barrier(cause);
}

// ---- Flags and locks

static const char *const FENCE_NAMES[] = {[WARPSTEP_SCOPE_BLOCK] = "__threadfence_block()",
                                          [WARPSTEP_SCOPE_DEVICE] = "__threadfence()",
                                          [WARPSTEP_SCOPE_SYSTEM] = "__threadfence_system()"};

static const char *needed_fence(const Fences *fences) {
    return FENCE_NAMES[LARGER(fences->needed, WARPSTEP_SCOPE_DEVICE)];
}

static bool is_too_narrow(const Fences *fences, WarpstepScope scope) {
    return scope != WARPSTEP_SCOPE_THREAD && scope < fences->needed;
}

static Advice advise_writer(const Fences *fences) {
    const char *fence = needed_fence(fences);
    if (fences->signal_scope < fences->needed)
        return say("the signal's scope leaves the other thread out",
                   "give the signal device scope, as atomicExch has");
    if (fences->signals_too_early)
        return (Advice){format_text("the signal comes before the access that it announces"),
                        format_text("finish with the data, call %s, and only then signal", fence)};
    if (fences->signals_for_block)
        return (Advice){
            format_text("one thread signals without waiting for the rest of its block"),
            format_text("have each thread call %s after its access, then meet at a barrier, and "
                        "only then signal",
                        fence)};
    if (is_too_narrow(fences, fences->writer_fence))
        return (Advice){format_text("the %s before the signal does not reach the other thread",
                                    FENCE_NAMES[fences->writer_fence]),
                        format_text("call %s before the signal instead", fence)};
    return (Advice){format_text("with no fence before it, the signal can overtake the data"),
                    format_text("call %s just before the signal", fence)};
}

static Advice advise_reader(const Fences *fences, Severity severity) {
    const char *fence = needed_fence(fences);
    const char *wait = fences->wait ? "the wait" : "the read of the flag";
    if (is_too_narrow(fences, fences->reader_fence))
        return (Advice){format_text("the %s after %s does not reach the writer",
                                    FENCE_NAMES[fences->reader_fence], wait),
                        format_text("call %s after %s instead", fence, wait)};
    return (Advice){
        format_text(
            severity == SEVERITY_WARNING
                ? "no fence follows %s; this access goes past the cache, so it usually works, but "
                  "the memory model does not promise that"
                : "no fence follows %s, so this thread may still use an old copy of the data",
            wait),
        format_text("call %s just after %s", fence, wait)};
}

static Advice advise_fences(const Diagnosis *pair) {
    const Fences *fences = &pair->fences;
    if (!fences->lacks_release) return advise_reader(fences, pair->severity);
    Advice advice = advise_writer(fences);
    if (!fences->lacks_acquire) return advice;
    char *writer_help = advice.help;
    advice.help =
        format_text("%s, and call %s just after the wait", writer_help, needed_fence(fences));
    free(writer_help);
    return advice;
}

static Advice advise_strong_flag(const Diagnosis *pair) {
    if (pair->is_lock)
        return say(
            "a plain store can be put off or moved, and hands nothing over",
            "free the lock with __threadfence() and then atomicExch, and call __threadfence() "
            "after taking it");
    return (Advice){
        format_text("one side waits on this cell, but a plain access may stay in a register or a "
                    "cache for ever"),
        format_text("make the flag volatile or atomic on both sides; if it announces data, call %s "
                    "before setting it and after seeing it",
                    FENCE_NAMES[pair->distance == WITH_HOST ? WARPSTEP_SCOPE_SYSTEM
                                                            : WARPSTEP_SCOPE_DEVICE])};
}

// ---- Every mistake

Advice advise_on_race(const RaceCause *cause) {
    const Diagnosis *pair = &cause->main;
    switch (pair->mistake) {
    case MISTAKE_IN_LAUNCH: return advise_in_launch(cause);
    case MISTAKE_HANDOVER: return advise_fences(pair);
    case MISTAKE_PLAIN_FLAG: return advise_strong_flag(pair);
    case MISTAKE_PLAIN_GATE:
        return say("the kernel is waiting for this write, but only a volatile or atomic store is "
                   "sure to reach it, after the data before it",
                   "keep the flag in pinned memory, and have the host set it through a volatile "
                   "pointer or with an atomic release");
    case MISTAKE_NARROW_SCOPE:
        return say("both are atomic, but the scope of one leaves the other out",
                   pair->distance == WITH_HOST
                       ? "use system scope, as in atomicAdd_system, for what the host shares"
                       : "use device scope, as in atomicAdd, between blocks");
    case MISTAKE_OVER_THE_BUS:
        return say("over PCIe, a kernel's atomic on pinned memory is not atomic for the host "
                   "(hostNativeAtomicSupported is 0), so an update can be lost",
                   "allocate the word with cudaMallocManaged, or give each side a word of its own "
                   "to write");
    case MISTAKE_INCOHERENT:
        return say("this memory is not coherent while a kernel runs, even for atomics",
                   "allocate it with hipHostMallocCoherent");
    case MISTAKE_READ_ONLY:
        return say("__ldg uses a cache that no write, barrier or fence updates during a launch",
                   "use an ordinary load for memory that the kernel writes");
    case MISTAKE_STREAMS:
        if (pair->in_graph)
            return say("no edge of the graph orders the two nodes",
                       "make one a dependency of the other; in a capture, cudaEventRecord in the "
                       "first stream and cudaStreamWaitEvent in the second");
        if (pair->returns_early)
            return say("that call may return before its work is done, and a non-blocking stream "
                       "does not wait for it",
                       "call cudaDeviceSynchronize() between the two, or use the call's Async form "
                       "in the same stream");
        return say("they are in different streams, and no event orders them",
                   "use one stream, or cudaEventRecord in the first and cudaStreamWaitEvent in the "
                   "second");
    case MISTAKE_HOST_DOES_NOT_WAIT:
        return say(
            "launches and asynchronous copies return at once, and nothing waits for this one",
            "call cudaDeviceSynchronize() or cudaStreamSynchronize() first");
    default:
        return say("nothing with system scope orders the two",
                   "finish with the data, then set a flag with release at system scope (or after "
                   "__threadfence_system()); read that flag with acquire before using it");
    }
}
