// The calls on streams and events.
#include "sim/runtime/runtime.h"

#include <math.h>

// A handle is a number counted from one of these, so that a variable with no value is seldom one.
#define FIRST_STREAM_HANDLE ((uint64_t)0x57e0 << 32)
#define FIRST_EVENT_HANDLE ((uint64_t)0x57f0 << 32)

// Numbers are used again, so a handle also has the generation of its stream or event.
enum { NUMBER_BITS = 22, GENERATIONS = 1 << 14 };

static uint64_t handle_of(uint64_t first, uint32_t number, uint32_t generation) {
    return first + ((uint64_t)(generation % GENERATIONS) << NUMBER_BITS | number);
}

static uint64_t number_in(uint64_t handle, uint64_t first) {
    uint64_t own = handle - first;
    return own >> NUMBER_BITS < GENERATIONS ? own % (1 << NUMBER_BITS) : UINT64_MAX;
}

cudaError_t find_stream(Session *session, uint32_t *stream) {
    uint64_t handle = session->request.stream, number = number_in(handle, FIRST_STREAM_HANDLE);
    *stream = DEFAULT_STREAM;
    if (handle == DEFAULT_STREAM) return cudaSuccess;
    if (number <= DEFAULT_STREAM || number >= arrlenu(session->streams))
        return fail_call(session, cudaErrorInvalidResourceHandle, "the stream was never created");
    const Stream *found = &session->streams[number];
    if (found->is_destroyed ||
        handle != handle_of(FIRST_STREAM_HANDLE, (uint32_t)number, found->generation))
        return fail_call(session, cudaErrorInvalidResourceHandle, "the stream has been destroyed");
    *stream = (uint32_t)number;
    return cudaSuccess;
}

// NULL if the call must fail with cudaErrorInvalidResourceHandle.
static Event *find_event(Session *session) {
    uint64_t handle = session->request.event, number = number_in(handle, FIRST_EVENT_HANDLE);
    Event *event = number < arrlenu(session->events) ? &session->events[number] : NULL;
    if (event && !event->is_destroyed &&
        handle == handle_of(FIRST_EVENT_HANDLE, (uint32_t)number, event->generation))
        return event;
    fail_call(session, cudaErrorInvalidResourceHandle, "the event %s",
              event ? "has been destroyed" : "was never created");
    return NULL;
}

static void destroy_event(Session *session, Event *event) {
    if (!event->is_destroyed) arrput(session->spare_events, (uint32_t)(event - session->events));
    event->is_destroyed = true;
    arrfree(event->clock);
}

void destroy_streams_and_events(Session *session) {
    for (ptrdiff_t i = DEFAULT_STREAM + 1; i < arrlen(session->streams); i++)
        session->streams[i].is_destroyed = true;
    for (ptrdiff_t i = 0; i < arrlen(session->events); i++)
        destroy_event(session, &session->events[i]);
}

cudaError_t serve_create_stream(Session *session, Answer *answer) {
    Stream stream = {.flags = (uint32_t)session->request.flags,
                     .priority = (int)session->request.size};
    uint32_t number = find_spare_stream(session, stream.flags);
    if (number == arrlenu(session->streams)) {
        arrput(session->streams, stream);
    } else {
        stream.clock = session->streams[number].clock;
        stream.generation = session->streams[number].generation + 1;
        session->streams[number] = stream;
    }
    answer->address = handle_of(FIRST_STREAM_HANDLE, number, stream.generation);
    return cudaSuccess;
}

cudaError_t serve_describe_stream(Session *session, Answer *answer) {
    uint32_t stream;
    cudaError_t error = find_stream(session, &stream);
    answer->value = session->streams[stream].flags;
    answer->address = (uint64_t)session->streams[stream].priority;
    return error;
}

// Its work goes on, and others may still have to wait for that.
cudaError_t serve_destroy_stream(Session *session, Answer *answer) {
    (void)answer;
    uint32_t stream;
    cudaError_t error = find_stream(session, &stream);
    if (!error) session->streams[stream].is_destroyed = true;
    return error;
}

// Work is done here as soon as it is issued, but on a GPU even an empty kernel outlasts the next
// call. So the first query about work that the host has not waited for finds it unfinished.
static bool is_asked_too_soon(const Session *session, const uint32_t *clock, bool is_first_query) {
    WaitMode wait_mode = session->request.wait_mode;
    return (wait_mode == WAIT_NEVER || wait_mode == WAIT_ONE_TURN) && is_first_query &&
           !host_has_waited_for(session, clock);
}

cudaError_t serve_wait_for_stream(Session *session, Answer *answer) {
    (void)answer;
    uint32_t number;
    cudaError_t error = find_stream(session, &number);
    if (error) return error;
    // Waiting puts nothing in the stream, so its own clock stays as it is. The default stream also
    // waits for the blocking ones, but they do not wait for its later work.
    Stream *stream = &session->streams[number];
    Clock clock = NULL;
    clock_join(&clock, stream->clock);
    if (number == DEFAULT_STREAM) join_what_precedes(session, number, &clock);
    uint32_t last = 0;
    for (ptrdiff_t i = DEFAULT_STREAM; i < arrlen(clock); i++) last = LARGER(last, clock[i]);
    bool is_too_soon = is_asked_too_soon(session, clock, stream->queried != last);
    stream->queried = last;
    error = is_too_soon ? cudaErrorNotReady : synchronize(session, clock);
    arrfree(clock);
    return error;
}

cudaError_t serve_wait_for_device(Session *session, Answer *answer) {
    (void)answer;
    Clock all = NULL;
    for (uint32_t stream = HOST_STREAM; stream < arrlenu(session->streams); stream++)
        join_stream(session, stream, &all);
    cudaError_t error = synchronize(session, all);
    arrfree(all);
    return error;
}

cudaError_t serve_add_callback(Session *session, Answer *answer) {
    (void)answer;
    uint32_t stream;
    cudaError_t error = find_stream(session, &stream);
    if (!error)
        submit(session, stream, (Work){WORK_CALLBACK, .callback = session->request.address});
    return error;
}

cudaError_t serve_create_event(Session *session, Answer *answer) {
    session->wants_estimates |= !(session->request.flags & cudaEventDisableTiming);
    Event event = {.flags = (uint32_t)session->request.flags};
    uint32_t number = (uint32_t)arrlen(session->events);
    if (arrlen(session->spare_events)) {
        number = arrpop(session->spare_events);
        event.generation = session->events[number].generation + 1;
        session->events[number] = event;
    } else {
        arrput(session->events, event);
    }
    answer->address = handle_of(FIRST_EVENT_HANDLE, number, event.generation);
    return cudaSuccess;
}

cudaError_t serve_destroy_event(Session *session, Answer *answer) {
    (void)answer;
    Event *event = find_event(session);
    if (!event) return cudaErrorInvalidResourceHandle;
    destroy_event(session, event);
    return cudaSuccess;
}

cudaError_t serve_record_event(Session *session, Answer *answer) {
    (void)answer;
    uint32_t stream;
    Event *event = find_event(session);
    if (!event || find_stream(session, &stream)) return cudaErrorInvalidResourceHandle;
    arrfree(event->clock);
    event->recorded_at = time_record(session, issue_operation(session, stream, session->call_name));
    clock_join(&event->clock, session->streams[stream].clock);
    event->is_recorded = true;
    event->was_queried = false;
    // What the host does from here on is not before the event.
    host_follow(session, NULL);
    return cudaSuccess;
}

cudaError_t serve_follow_event(Session *session, Answer *answer) {
    (void)answer;
    uint32_t stream;
    const Event *event = find_event(session);
    if (!event || find_stream(session, &stream)) return cudaErrorInvalidResourceHandle;
    clock_join(&session->streams[stream].clock, event->clock);
    return cudaSuccess;
}

static bool is_event_asked_too_soon(const Session *session, Event *event) {
    bool is_first_query = !event->was_queried;
    event->was_queried = true;
    return is_asked_too_soon(session, event->clock, is_first_query);
}

cudaError_t serve_wait_for_event(Session *session, Answer *answer) {
    (void)answer;
    Event *event = find_event(session);
    if (!event) return cudaErrorInvalidResourceHandle;
    return is_event_asked_too_soon(session, event) ? cudaErrorNotReady
                                                   : synchronize(session, event->clock);
}

cudaError_t serve_time_event(Session *session, Answer *answer) {
    Event *event = find_event(session);
    if (!event) return cudaErrorInvalidResourceHandle;
    if (!event->is_recorded || event->flags & cudaEventDisableTiming)
        return fail_call(session, cudaErrorInvalidResourceHandle, "an event %s",
                         event->is_recorded ? "was created without timing"
                                            : "has not been recorded");
    session->cure = "call cudaEventSynchronize on the second event before you ask for the time";
    if (is_event_asked_too_soon(session, event))
        return fail_call(session, cudaErrorNotReady,
                         "recording an event only queues it, and the host has not waited for it");
    cudaError_t error = await(session, event->clock);
    answer->value = (uint64_t)(1e3 * fmax(event->recorded_at, finish_time(session, event->clock)));
    session->outcome.gave_estimate |= !error;
    return error;
}
