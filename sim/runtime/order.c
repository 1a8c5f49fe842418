// What is ordered before what. Each stream, and the host, has a vector clock; an event is a copy of
// one, and waiting is joining another's into one's own.
#include "sim/runtime/runtime.h"

static uint32_t clock_at(const uint32_t *clock, uint32_t stream) {
    return stream < arrlenu(clock) ? clock[stream] : 0;
}

void clock_raise(Clock *clock, uint32_t stream, uint32_t sequence) {
    while (arrlenu(*clock) <= stream) arrput(*clock, 0);
    (*clock)[stream] = LARGER((*clock)[stream], sequence);
}

void clock_join(Clock *clock, const uint32_t *other) {
    for (uint32_t stream = 0; stream < arrlenu(other); stream++)
        if (other[stream]) clock_raise(clock, stream, other[stream]);
}

bool clock_covers(const uint32_t *clock, const Operation *operation) {
    return clock_at(clock, operation->stream) >= operation->sequence;
}

static bool is_blocking(const Session *session, uint32_t stream) {
    return !(session->streams[stream].flags & cudaStreamNonBlocking);
}

void join_stream(const Session *session, uint32_t stream, Clock *clock) {
    // A program that makes a stream for each step leaves thousands that have nothing to add.
    const Stream *other = &session->streams[stream];
    if (!other->is_destroyed || clock_at(*clock, stream) < clock_at(other->clock, stream))
        clock_join(clock, other->clock);
}

void join_what_precedes(const Session *session, uint32_t stream, Clock *clock) {
    const Stream *streams = session->streams;
    clock_join(clock, streams[HOST_STREAM].clock);
    // The default stream and all others wait for each other, unless they were made non-blocking.
    if (stream == DEFAULT_STREAM) {
        for (uint32_t other = DEFAULT_STREAM + 1; other < arrlenu(streams); other++)
            if (is_blocking(session, other)) join_stream(session, other, clock);
    } else if (is_blocking(session, stream)) {
        clock_join(clock, streams[DEFAULT_STREAM].clock);
    }
}

const uint32_t *stream_catch_up(Session *session, uint32_t stream) {
    join_what_precedes(session, stream, &session->streams[stream].clock);
    return session->streams[stream].clock;
}

static const Operation *add_operation(Session *session, uint32_t stream, const char *name) {
    Issued *issued = allocate(1, sizeof *issued);
    Operation *operation = &issued->operation;
    *operation = (Operation){stream, ++session->last_sequence, NULL, session->site, .name = name};
    operation->is_graph_node = stream != HOST_STREAM && session->request.graph_use == GRAPH_NODE;
    clock_join(&operation->follows, session->streams[stream].clock);
    clock_raise(&session->streams[stream].clock, stream, operation->sequence);
    arrput(session->issued, issued);
    return operation;
}

const Operation *issue_operation(Session *session, uint32_t stream, const char *name) {
    stream_catch_up(session, stream);
    return add_operation(session, stream, name);
}

void host_follow(Session *session, const uint32_t *clock) {
    clock_join(&session->streams[HOST_STREAM].clock, clock);
    follow_descendants(session, &session->streams[HOST_STREAM].clock);
    session->accessor = add_operation(session, HOST_STREAM, "the host");
    NOTIFY(session->machine, operation_begin, session->accessor);
}

void host_follow_operation(Session *session, const Operation *operation) {
    clock_raise(&session->streams[HOST_STREAM].clock, operation->stream, operation->sequence);
    host_follow(session, operation->follows);
}

bool clock_includes(const uint32_t *clock, const uint32_t *other) {
    for (uint32_t stream = DEFAULT_STREAM; stream < arrlenu(other); stream++)
        if (other[stream] > clock_at(clock, stream)) return false;
    return true;
}

bool host_has_waited_for(const Session *session, const uint32_t *clock) {
    return clock_includes(session->streams[HOST_STREAM].clock, clock);
}

bool host_has_waited_for_all(const Session *session) {
    const Stream *streams = session->streams;
    for (uint32_t stream = DEFAULT_STREAM; stream < arrlenu(streams); stream++)
        if (clock_at(streams[stream].clock, stream) > clock_at(streams[HOST_STREAM].clock, stream))
            return false;
    return true;
}
