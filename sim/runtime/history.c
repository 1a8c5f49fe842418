// Forgets what can no longer matter, so that a loop which frees what it makes needs no more memory
// and time in its millionth round than in its first.
#include "sim/runtime/runtime.h"

// A small program never reuses a stream's number, which makes its records easier to read.
enum { FEWEST_TO_COLLECT = 1024, FEWEST_STREAMS_TO_REUSE = 32 };

Issued *find_issued(const Session *session, uint32_t sequence) {
    size_t low = 0, high = arrlenu(session->issued) - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (session->issued[middle]->operation.sequence < sequence)
            low = middle + 1;
        else
            high = middle;
    }
    return session->issued[low];
}

// Returns how much work that was.
static size_t keep_named(const Session *session, const uint32_t *clock) {
    for (size_t stream = 0; stream < arrlenu(clock); stream++)
        if (clock[stream]) find_issued(session, clock[stream])->is_needed = true;
    return 1 + arrlenu(clock);
}

static void issued_free(Issued *issued) {
    arrfree(issued->operation.follows);
    free(issued);
}

// An operation is needed while it has not finished, or a clock names it.
void forget_old_operations(Session *session) {
    if (arrlenu(session->issued) < session->next_collection + FEWEST_TO_COLLECT) return;
    for (ptrdiff_t i = 0; i < arrlen(session->pending); i++)
        if (session->pending[i].families) return; // they have clocks of their own
    size_t work = 0, kept = 0;
    for (ptrdiff_t i = 0; i < arrlen(session->streams); i++)
        work += keep_named(session, session->streams[i].clock) +
                keep_named(session, session->streams[i].descendants);
    for (ptrdiff_t i = 0; i < arrlen(session->events); i++)
        work += keep_named(session, session->events[i].clock);
    for (ptrdiff_t i = 0; i < arrlen(session->pending); i++) {
        const Operation *operation = session->pending[i].operation;
        find_issued(session, operation->sequence)->is_needed = true;
        work += keep_named(session, operation->follows);
    }
    for (size_t i = 0; i < arrlenu(session->issued); i++) {
        Issued *issued = session->issued[i];
        bool is_needed = issued->is_needed;
        issued->is_needed = false;
        if (is_needed)
            session->issued[kept++] = issued;
        else
            issued_free(issued);
    }
    arrsetlen(session->issued, kept);
    session->next_collection = kept + work;
}

void forget_all_operations(Session *session) {
    for (ptrdiff_t i = 0; i < arrlen(session->issued); i++) issued_free(session->issued[i]);
    arrfree(session->issued);
}

// A new stream can go on under a destroyed one's number if its work would follow all of that
// one's anyway. That keeps every clock short.
uint32_t find_spare_stream(const Session *session, uint32_t flags) {
    const Stream *streams = session->streams;
    uint32_t count = (uint32_t)arrlen(streams);
    for (uint32_t number = DEFAULT_STREAM + 1; number < count && count >= FEWEST_STREAMS_TO_REUSE;
         number++) {
        if (!streams[number].is_destroyed || streams[number].first_parent) continue;
        const uint32_t *old = streams[number].clock;
        if (host_has_waited_for(session, old) ||
            (!(flags & cudaStreamNonBlocking) &&
             clock_includes(streams[DEFAULT_STREAM].clock, old)))
            return number;
    }
    return count;
}
