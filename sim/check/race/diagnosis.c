// Works out what mistake one racing pair shows, from who the two are and from the code around them.
#include "sim/check/race/causes.h"
#include "sim/check/race/code_shape.h"

// A side of the race, with its place in its kernel's code.
typedef struct {
    const RaceSide *side;
    uint32_t pc;
    const Instruction *instruction; // NULL for the host, a copy or a fill
} Placed;

static bool is_host(const RaceSide *side) { return side->operation->stream == HOST_STREAM; }

Distance distance_of(const Race *race) {
    const RaceSide *a = &race->earlier, *b = &race->later;
    if (is_host(a) || is_host(b)) return WITH_HOST;
    if (!race->access || a->operation != b->operation) return OTHER_STREAM;
    if (a->block != b->block) return SAME_LAUNCH;
    return (a->thread ^ b->thread) < race->access->actor.warp->size ? SAME_WARP : SAME_BLOCK;
}

bool host_does_not_wait(const Race *race) {
    return distance_of(race) == WITH_HOST && !race->host_signals && !race->kernel_waits;
}

static Placed place(const RaceSide *side, uint32_t limit) {
    if (!side->kernel) return (Placed){.side = side};
    uint32_t pc = find_access(side->kernel, side->site, side->writes, limit);
    return (Placed){side, pc, &side->kernel->code[pc]};
}

static bool is_plain(Placed access) {
    if (!access.instruction) return !access.side->is_atomic;
    return access.instruction->opcode != OP_ATOMIC && !(access.instruction->flags & IS_VOLATILE);
}

static bool is_true_atomic(Placed access) {
    return access.instruction ? access.instruction->opcode == OP_ATOMIC : access.side->is_atomic;
}

// ---- Flags and locks

// Of atomics that change their word, only those that take a lock are waiting.
static bool waits(Placed access) {
    if (!access.instruction || !is_wait(access.side->kernel, access.pc)) return false;
    return !access.side->writes || access.instruction->variant == WARPSTEP_ATOMIC_EXCHANGE ||
           access.instruction->variant == WARPSTEP_ATOMIC_COMPARE_EXCHANGE;
}

static bool find_plain_flag(const Race *race, Placed wait, Placed write, Diagnosis *pair) {
    if (!waits(wait) || !write.side->writes || (!is_plain(wait) && !is_plain(write))) return false;
    if (pair->distance >= OTHER_STREAM && !race->kernel_waits) return false;
    // A store of 0 before the wait only sets the flag up, and what it lacks is a barrier.
    if (pair->distance <= SAME_LAUNCH && write.pc < wait.pc &&
        stores_zero(write.side->kernel, write.pc))
        return false;
    bool is_gate = !write.instruction && !is_plain(wait);
    pair->mistake = is_gate ? MISTAKE_PLAIN_GATE : MISTAKE_PLAIN_FLAG;
    pair->severity = is_gate ? SEVERITY_WARNING : SEVERITY_ERROR;
    pair->is_lock =
        is_true_atomic(wait) && write.instruction && stores_zero(write.side->kernel, write.pc);
    pair->roots[0] = wait.side->site;
    if (pair->distance >= OTHER_STREAM) pair->roots[1] = wait.side->operation->site;
    return true;
}

// Threads also share words that hand nothing over, such as a counter of jobs. A word is taken for
// the signal only if the code has the order of a handover: access, signal; and wait, access.
static bool is_handover(const Handover *handover, Placed earlier, Placed signal, Placed later,
                        uint32_t wait_pc) {
    if (!handover->wait_polls) return signal.pc > earlier.pc && wait_pc < later.pc;
    bool passes_data = earlier.side->writes && !later.side->writes && earlier.pc < wait_pc;
    return signal.pc > earlier.pc || signal.side->time > earlier.side->time || passes_data;
}

static void study_writer(Fences *fences, Placed earlier, Placed signal) {
    const Kernel *kernel = earlier.side->kernel;
    CodeRange between = code_between(earlier.pc, signal.pc);
    fences->signal_scope = signal.side->is_atomic ? signal.side->scope : WARPSTEP_SCOPE_SYSTEM;
    fences->signals_too_early = signal.pc < earlier.pc && signal.side->time <= earlier.side->time;
    fences->signals_for_block =
        signal.side->thread != earlier.side->thread && !code_has(kernel, between, OP_BARRIER);
    fences->writer_fence = widest_fence(kernel, between);
}

static bool find_missing_fence(const Race *race, Placed earlier, Placed later, Diagnosis *pair) {
    Fences fences = {.lacks_release = race->kind != RACE_LACKS_ACQUIRE, .lacks_acquire = true};
    fences.needed = pair->distance == WITH_HOST   ? WARPSTEP_SCOPE_SYSTEM
                    : pair->distance > SAME_BLOCK ? WARPSTEP_SCOPE_DEVICE
                                                  : WARPSTEP_SCOPE_BLOCK;
    Handover handover;
    if (race_find_handover(race, &handover)) {
        Placed signal = place(&handover.signal, UINT32_MAX);
        uint32_t wait_pc = find_access(pair->kernel, handover.wait, false, later.pc);
        if (fences.lacks_release) {
            if (!earlier.instruction || !is_handover(&handover, earlier, signal, later, wait_pc))
                return false;
            study_writer(&fences, earlier, signal);
            // Under a lock each thread signals for itself, though only the last may be remembered.
            bool is_under_lock = earlier.side->kernel == pair->kernel && wait_pc < earlier.pc &&
                                 later.pc < signal.pc;
            fences.signals_for_block &= !is_under_lock;
        }
        fences.signal = handover.signal.site;
        fences.wait = handover.wait;
        fences.reader_fence = widest_fence(pair->kernel, code_between(wait_pc, later.pc));
        if (fences.lacks_release)
            fences.lacks_acquire = !handover.wait_acquires && fences.reader_fence < fences.needed;
    } else if (fences.lacks_release) {
        return false;
    }
    pair->mistake = MISTAKE_HANDOVER;
    pair->fences = fences;
    pair->roots[0] = fences.wait ? fences.wait : pair->kernel->declared;
    pair->roots[1] = fences.lacks_release ? fences.signal : 0;
    // Volatile and atomic accesses go past the caches, so they usually get the new value.
    if (!fences.lacks_release && !is_plain(later)) pair->severity = SEVERITY_WARNING;
    return true;
}

// ---- Within a launch

// The first coordinate in which the two threads differ, if the kernel reads none in which they do.
// They then do the very same work, unless an atomic hands them different jobs.
static const char *unused_coordinate(const Race *race) {
    static const char *const NAMES[] = {"threadIdx.x", "threadIdx.y", "threadIdx.z",
                                        "blockIdx.x",  "blockIdx.y",  "blockIdx.z"};
    const LaunchConfig *config = &actor_launch(&race->access->actor)->config;
    const Kernel *kernel = config->kernel;
    Extent a = extent_position(config->block, race->earlier.thread),
           b = extent_position(config->block, race->later.thread),
           c = extent_position(config->grid, race->earlier.block),
           d = extent_position(config->grid, race->later.block);
    bool differs[] = {a.x != b.x, a.y != b.y, a.z != b.z, c.x != d.x, c.y != d.y, c.z != d.z};
    unsigned differing = 0;
    for (unsigned i = 0; i < COUNT_OF(differs); i++) differing |= (unsigned)differs[i] << i;
    if (race->earlier.thread != race->later.thread)
        differing |= 1U << WARPSTEP_LANE | 1U << WARPSTEP_WARP;
    if (!differing || differing & kernel->specials_read ||
        code_has(kernel, (CodeRange){0, (uint32_t)arrlenu(kernel->code)}, OP_ATOMIC))
        return NULL;
    return NAMES[__builtin_ctz(differing)];
}

// The update that both accesses are part of, or that one is part of while the other is atomic.
static const Update *shared_update(const Kernel *kernel, Placed a, Placed b) {
    const Update *update = find_update(kernel, a.side->site, b.side->site);
    if (!update) update = find_update(kernel, b.side->site, a.side->site);
    if (!update && a.side->site == b.side->site) update = find_update(kernel, 0, a.side->site);
    if (update || is_true_atomic(a) == is_true_atomic(b)) return update;
    const RaceSide *plain = is_true_atomic(a) ? b.side : a.side;
    return plain->writes ? find_update(kernel, 0, plain->site)
                         : find_update(kernel, plain->site, 0);
}

static bool lanes_share_cell(const Race *race) {
    const Access *access = race->access;
    unsigned own = race->later.thread - access->actor.warp->first_thread;
    FOR_EACH_LANE (lane, access->actor.lanes)
        if (lane != own && access->offsets[lane] == access->offsets[own]) return true;
    return false;
}

static unsigned facts_of_accesses(const Race *race, Placed earlier, Placed later) {
    const Launch *launch = actor_launch(&race->access->actor);
    Schedule schedule = launch->machine->options.schedule;
    bool both_store = race->earlier.writes && race->later.writes && !race->earlier.is_atomic &&
                      !race->later.is_atomic;
    return (both_store ? FACT_BOTH_STORE : 0) |
           (both_store && earlier.pc == later.pc ? FACT_OVERWRITES : 0) |
           (race->same_value ? FACT_SAME_VALUE : 0) |
           (is_true_atomic(earlier) != is_true_atomic(later) ? FACT_WITH_ATOMIC : 0) |
           (earlier.instruction->flags & later.instruction->flags & IS_VOLATILE ? FACT_VOLATILE
                                                                                : 0) |
           (later.instruction->flags & HAS_INDEX ? FACT_INDEXED : 0) |
           (on_one_line(launch->machine, race->earlier.site, race->later.site) ? FACT_ONE_LINE
                                                                               : 0) |
           (!(earlier.pc < later.pc ? earlier : later).side->writes ? FACT_READ_FIRST : 0) |
           (earlier.pc < later.pc ? FACT_FORWARD : 0) |
           (race->access->actor.warp->block->warp_count > 1 ? FACT_MANY_WARPS : 0) |
           (schedule == SCHEDULE_LOCKSTEP || schedule == SCHEDULE_WARP ? FACT_IN_LOCKSTEP : 0);
}

static void study_code(Diagnosis *pair, uint32_t a, uint32_t b) {
    const Kernel *kernel = pair->kernel;
    pair->gap = code_between(a, b);
    const Loop *loop = loop_around(kernel, pair->gap);
    if (can_be_skipped(kernel, code_between(a, a)) || can_be_skipped(kernel, code_between(b, b)))
        pair->facts |= FACT_IN_BRANCH;
    if (can_be_skipped(kernel, loop ? loop->code : pair->gap)) pair->facts |= FACT_ONE_BRANCH;
    if (!loop) return;
    pair->facts |= FACT_IN_LOOP;
    if (!code_has(kernel, loop->code, OP_BARRIER)) pair->facts |= FACT_BARE_LOOP;
    if (!code_has(kernel, pair->gap, OP_BARRIER)) return;
    pair->facts |= FACT_NEXT_ROUND;
    pair->gap = (CodeRange){pair->gap.end - 1, loop->code.end};
}

static void study_launch(const Race *race, Placed earlier, Placed later, Diagnosis *pair) {
    pair->facts = facts_of_accesses(race, earlier, later);
    pair->plain_side_writes = (is_true_atomic(earlier) ? later : earlier).side->writes;
    pair->unused_coordinate = pair->facts & FACT_INDEXED ? unused_coordinate(race) : NULL;
    study_code(pair, earlier.pc, later.pc);
    const Update *update = shared_update(pair->kernel, earlier, later);
    // One that reads a total and then resets it is no update, and only came too soon.
    if (!update || (pair->facts & FACT_WITH_ATOMIC && update->kind == UPDATE_OTHER)) return;
    pair->update = update->kind;
    pair->facts |= FACT_UPDATE;
    if (!(pair->facts & FACT_IN_LOOP) || lanes_share_cell(race)) pair->facts |= FACT_LOST_UPDATE;
}

// ---- All pairs

// cudaMemset, and some copies that are not called Async, may return before they are done.
static bool returns_early(const RaceSide *side) {
    const char *name = side->operation->name;
    return !side->kernel && strstr(name, "Mem") && !strstr(name, "Async");
}

Diagnosis diagnose_race(const Race *race) {
    Diagnosis pair = {.distance = distance_of(race),
                      .severity = race->same_value ? SEVERITY_WARNING : SEVERITY_ERROR,
                      .kernel = race->later.kernel,
                      .object = race->object->id,
                      .is_shared = race->object->space == SPACE_SHARED,
                      .sites = {race->earlier.site, race->later.site}};
    uint32_t pc = race->access ? race->access->actor.instruction - pair.kernel->code : 0;
    Placed later = {&race->later, pc, race->access ? race->access->actor.instruction : NULL};
    Placed earlier = place(&race->earlier, pc);
    const RaceSide *device = is_host(&race->later) ? &race->earlier : &race->later;

    if (race->kind == RACE_READ_ONLY) {
        pair.mistake = MISTAKE_READ_ONLY;
        pair.roots[0] = race->earlier.site;
    } else if (host_does_not_wait(race)) {
        pair.mistake = MISTAKE_HOST_DOES_NOT_WAIT;
        pair.roots[0] = device->operation->site;
        pair.roots[1] = is_host(&race->later) ? race->later.site : race->earlier.site;
    } else if (pair.distance == WITH_HOST && race->object->is_incoherent) {
        pair.mistake = MISTAKE_INCOHERENT;
        pair.roots[0] = race->object->allocated;
        pair.roots[1] = device->operation->site;
    } else if (race->kind == RACE_OVER_THE_BUS) {
        pair.mistake = MISTAKE_OVER_THE_BUS;
    } else if (race->earlier.is_atomic && race->later.is_atomic) {
        pair.mistake = MISTAKE_NARROW_SCOPE;
        pair.roots[0] = (race->earlier.scope < race->later.scope ? earlier : later).side->site;
    } else if (find_plain_flag(race, earlier, later, &pair) ||
               find_plain_flag(race, later, earlier, &pair) ||
               find_missing_fence(race, earlier, later, &pair)) {
        return pair;
    } else if (pair.distance == WITH_HOST) {
        pair.mistake = MISTAKE_HOST_HANDOVER;
        pair.roots[0] = device->operation->site;
    } else if (pair.distance == OTHER_STREAM) {
        pair.mistake = MISTAKE_STREAMS;
        pair.roots[0] = race->earlier.operation->site;
        pair.roots[1] = race->later.operation->site;
        pair.in_graph =
            race->earlier.operation->is_graph_node && race->later.operation->is_graph_node;
        pair.returns_early = returns_early(&race->earlier) || returns_early(&race->later);
    } else {
        study_launch(race, earlier, later, &pair);
    }
    return pair;
}
