// What atomic and volatile accesses pass from writer to reader. A word's Release for block scope is
// kept by each block, and that for the wider scopes by the shadow of the word's object.
#include "sim/check/race/release_acquire.h"

#include "sim/check/race/shadow.h"

static void clear_release(Release *release) {
    FOR_EACH_SCOPE (scope, SCOPE_COUNT) vclock_clear(&release->released[scope]);
}

void releases_free(Release **releases) {
    for (size_t i = 0; i < hmlenu(*releases); i++) clear_release(&(*releases)[i]);
    hmfree(*releases);
}

// The word's entry in `releases`. It is emptied if a store has replaced the value that carried it.
static Release *find_release(Release **releases, const StrongAccess *access) {
    Release *release = *releases ? hmgetp_null(*releases, access->word) : NULL;
    if (!release) return NULL;
    Shadow *shadow = access->shadow;
    const Release *global = shadow->releases ? hmgetp_null(shadow->releases, access->word) : NULL;
    if ((global && global->broken > release->time) ||
        shadow_written_since(shadow, access->offset, release->time))
        clear_release(release);
    return release;
}

static void raise_word(VectorClock **into, const StrongAccess *access, Time time) {
    for (unsigned word = 0; word * 4 < access->size; word++)
        vclock_raise(into, access->word + word, time);
}

// If no operation is concurrent with the running one, then whatever follows it is ordered after all
// that has happened anyway, and its record need not keep what it acquires.
static bool has_concurrent_work(const Timeline *timeline) {
    return timeline->stream->first_concurrent != END_OF_TIME;
}

// ---- Reading

// A CPU keeps its loads and its stores in order, so the host's volatile accesses need no fence.
static bool is_hosts_volatile(const Timeline *timeline, const StrongAccess *access) {
    return !timeline->block && access->order == WARPSTEP_CLASSIC;
}

static void observe(Timeline *timeline, const StrongAccess *access, const Release *release,
                    unsigned scope) {
    VectorClock *released = release->released[scope];
    bool acquires = order_acquires(access->order) || is_hosts_volatile(timeline, access);
    if (!released) return;
    if (!timeline->block && !acquires) {
        vclock_join(&timeline->host.observed[IN_SYSTEM], released);
        return;
    }
    // The end of a launch is a fence for all its threads.
    if (has_concurrent_work(timeline)) vclock_join(&running_record(timeline)->acquired, released);
    if (!timeline->block) return;
    ThreadClocks *clocks = clocks_of_thread(timeline, access->thread);
    vclock_join(acquires ? &clocks->acquired : &clocks->observed[scope], released);
    // The writes to the word itself need no fence: all threads see one word change in one order.
    if (!acquires) raise_word(&clocks->acquired, access, vclock_time(released, access->word));
}

void strong_read(Timeline *timeline, const StrongAccess *access) {
    const Release *global = find_release(&access->shadow->releases, access);
    if (timeline->block && access->scope >= WARPSTEP_SCOPE_BLOCK) {
        const Release *own = find_release(&timeline->block->releases, access);
        bool sees_device = access->scope >= WARPSTEP_SCOPE_DEVICE;
        if (global && sees_device) observe(timeline, access, global, IN_DEVICE);
        if (own && (own->differs_by_scope || !sees_device || !order_acquires(access->order)))
            observe(timeline, access, own, IN_BLOCK);
    }
    if (global && access->scope == WARPSTEP_SCOPE_SYSTEM &&
        (global->differs_by_scope || !timeline->block))
        observe(timeline, access, global, IN_SYSTEM);
}

void follow_writes_to_word(Timeline *timeline, const StrongAccess *access) {
    const Summary *summaries = access->shadow->summaries;
    Time latest = LARGER(summaries[PLAIN_WRITES].latest, summaries[ATOMIC_WRITES].latest);
    bool is_shared = timeline->block && access->shadow->is_shared;
    if (latest < (is_shared ? timeline->block->barrier : timeline->all_ordered)) return;
    timeline->now = LARGER(timeline->now, latest + 1);
    if (timeline->block)
        raise_word(&clocks_of_thread(timeline, access->thread)->acquired, access, latest + 1);
    if (!is_shared && has_concurrent_work(timeline))
        raise_word(&running_record(timeline)->acquired, access, latest + 1);
}

// ---- Writing

static void add_host_past(Timeline *timeline, VectorClock **into) {
    vclock_join(into, timeline_stream_clock(timeline));
    vclock_join(into, running_record(timeline)->acquired);
    vclock_raise(into, stream_key(timeline->stream->number), timeline->now);
}

void order_by_host_fence(Timeline *timeline, WarpstepOrder order) {
    if (order_acquires(order))
        vclock_join(&running_record(timeline)->acquired, timeline->host.observed[IN_SYSTEM]);
    if (!order_releases(order)) return;
    timeline->now++;
    add_host_past(timeline, &timeline->host.fenced[IN_SYSTEM]);
}

static void released_by_host(Timeline *timeline, const StrongAccess *access,
                             VectorClock **released) {
    vclock_join(released, timeline->host.fenced[IN_SYSTEM]);
    if (order_releases(access->order) || is_hosts_volatile(timeline, access))
        add_host_past(timeline, released);
}

static void released_by_thread(Timeline *timeline, const StrongAccess *access,
                               VectorClock *released[SCOPE_COUNT]) {
    const ThreadClocks *clocks = clocks_of_thread(timeline, access->thread);
    VectorClock *past = NULL;
    if (order_releases(access->order))
        add_thread_past(timeline, &past, access->thread, timeline->now);
    WarpstepScope widest = access->shadow->is_shared ? WARPSTEP_SCOPE_BLOCK : WARPSTEP_SCOPE_SYSTEM;
    FOR_EACH_SCOPE (scope, SMALLER(access->scope, widest)) {
        vclock_join(&released[scope], timeline->block->common.fenced[scope]);
        vclock_join(&released[scope], clocks->fenced[scope]);
        vclock_join(&released[scope], past);
    }
    vclock_clear(&past);
}

static Release *add_to_release(Timeline *timeline, const StrongAccess *access, unsigned scope,
                               VectorClock *released) {
    Release **releases = scope == IN_BLOCK && timeline->block ? &timeline->block->releases
                                                              : &access->shadow->releases;
    Release *release = find_release(releases, access);
    if (!release) {
        hmputs(*releases, ((Release){.key = access->word}));
        release = hmgetp(*releases, access->word);
    }
    // The new clock covers whatever was released by the operations that this one follows.
    if (release->time < SMALLER(running_record(timeline)->start, timeline->all_ordered))
        vclock_clear(&release->released[scope]);
    vclock_join(&release->released[scope], released);
    raise_word(&release->released[scope], access, timeline->now);
    access->shadow->last_release = release->time = timeline->now;
    return release;
}

static void break_release_sequence(Timeline *timeline, const StrongAccess *access) {
    Shadow *shadow = access->shadow;
    if (!shadow->last_release) return;
    Release **releases = shadow->is_shared ? &timeline->block->releases : &shadow->releases;
    Release *release = hmgetp_null(*releases, access->word);
    if (release) clear_release(release);
    // Blocks keep entries of their own for the word, and find_release checks them against this.
    if (!shadow->is_shared) hmputs(*releases, ((Release){access->word, .broken = timeline->now}));
}

void strong_write(Timeline *timeline, const StrongAccess *access, bool is_update) {
    timeline->now++;
    if (!is_update) break_release_sequence(timeline, access);
    VectorClock *released[SCOPE_COUNT] = {0};
    if (timeline->block)
        released_by_thread(timeline, access, released);
    else
        released_by_host(timeline, access, &released[IN_SYSTEM]);
    FOR_EACH_SCOPE (scope, SCOPE_COUNT) {
        if (!released[scope]) continue;
        add_to_release(timeline, access, scope, released[scope])->differs_by_scope |=
            scope == IN_BLOCK ? released[IN_BLOCK] != released[IN_DEVICE] : !timeline->block;
    }
    FOR_EACH_SCOPE (scope, SCOPE_COUNT) vclock_clear(&released[scope]);
}
