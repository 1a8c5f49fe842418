// Stream capture. While it lasts, a stream's work becomes nodes of a graph instead of running, its
// events become edges, and calls that would wait for that work fail and spoil the capture.
#include "sim/runtime/host/graph.h"

#include <pthread.h>

// A stream or an event that belongs to a capture, and the nodes that its next work follows.
typedef struct {
    uint64_t handle;
    Nodes last;
    bool is_blocking;
} Member;

typedef struct Capture Capture;
struct Capture {
    Graph *graph;
    unsigned long long id;
    cudaStreamCaptureMode mode;
    pthread_t thread;
    bool owns_graph, is_spoilt;
    Member *members; // the stream that began it comes first
    size_t member_count;
    Capture *next;
};

typedef struct {
    Capture *capture;
    Member *member;
} Membership;

static Capture *captures;
static _Thread_local cudaStreamCaptureMode thread_mode;

static Membership find(uint64_t handle) {
    for (Capture *capture = captures; capture; capture = capture->next)
        for (size_t i = 0; i < capture->member_count; i++)
            if (capture->members[i].handle == handle)
                return (Membership){capture, &capture->members[i]};
    return (Membership){0};
}

static void follow(Member *member, Node *const *nodes, size_t count, bool replaces) {
    if (replaces) member->last.count = 0;
    for (size_t i = 0; i < count; i++) warpstep_include_node(&member->last, nodes[i]);
}

static Member *join(Capture *capture, uint64_t handle, bool is_blocking) {
    APPEND(capture->members, capture->member_count, ((Member){handle, {0}, is_blocking}));
    return &capture->members[capture->member_count - 1];
}

static Answer describe_stream(uint64_t stream, Caller caller) {
    return warpstep_exchange(&(Request){.call = CALL_DESCRIBE_STREAM, .stream = stream}, caller);
}

static cudaError_t spoil(Capture *capture, cudaError_t error, const char *reason, Caller caller) {
    capture->is_spoilt = true;
    return warpstep_refuse(error, reason, caller);
}

bool warpstep_is_capturing(cudaStream_t stream, Caller caller) {
    warpstep_lock();
    bool is_capturing = captures && find(warpstep_stream(stream, caller)).capture;
    warpstep_unlock();
    return is_capturing;
}

void warpstep_capture_task(uint64_t stream, Task task) {
    Membership own = find(stream);
    Node *node =
        warpstep_add_node(own.capture->graph, own.member->last.items, own.member->last.count, task);
    follow(own.member, &node, 1, true);
}

// ---- What other calls do meanwhile ----

static cudaError_t record_event(Membership stream, uint64_t event) {
    Nodes last = stream.member->last;
    Membership known = find(event);
    follow(known.member ? known.member : join(stream.capture, event, false), last.items, last.count,
           true);
    return cudaSuccess;
}

// That is how another stream comes into a capture.
static cudaError_t follow_event(const Request *request, Membership stream, Membership event,
                                Caller caller) {
    if (!event.capture)
        return spoil(stream.capture, cudaErrorStreamCaptureIsolation,
                     "a captured stream cannot wait for an event from outside its capture", caller);
    if (stream.capture && stream.capture != event.capture)
        return spoil(stream.capture, cudaErrorStreamCaptureMerge,
                     "the stream and the event belong to different captures", caller);
    if (request->stream == DEFAULT_STREAM)
        return spoil(event.capture, cudaErrorStreamCaptureImplicit,
                     "the default stream cannot be captured", caller);
    Nodes last = event.member->last;
    if (!stream.member) {
        Answer answer = describe_stream(request->stream, caller);
        if (answer.error) return answer.error;
        stream.member =
            join(event.capture, request->stream, !(answer.value & cudaStreamNonBlocking));
    }
    follow(stream.member, last.items, last.count, false);
    return cudaSuccess;
}

static cudaError_t capture_request(const Request *request, Membership stream, Caller caller) {
    if (stream.capture->is_spoilt)
        return warpstep_set_last_error(cudaErrorStreamCaptureInvalidated);
    if (request->call == CALL_RECORD_EVENT) return record_event(stream, request->event);
    bool is_transfer = request->call == CALL_COPY || request->call == CALL_FILL;
    if (request->call == CALL_WAIT_FOR_STREAM ||
        (is_transfer && !request->transfer.is_asynchronous))
        return spoil(stream.capture, cudaErrorStreamCaptureUnsupported,
                     "captured work does not run until its graph is launched, so the host cannot "
                     "wait for it",
                     caller);
    Task task;
    cudaError_t error = warpstep_keep_request(&task, request, caller);
    if (!error) warpstep_capture_task(request->stream, task);
    stream.capture->is_spoilt = error != cudaSuccess;
    return error;
}

static bool is_stream_work(Call call) {
    return call == CALL_LAUNCH || call == CALL_COPY || call == CALL_FILL || call == CALL_ROUTINE ||
           call == CALL_ADD_CALLBACK || call == CALL_RECORD_EVENT || call == CALL_WAIT_FOR_STREAM;
}

// For a call that is in no captured stream itself.
static cudaError_t check_bystander(const Request *request, Capture *capture, Caller caller) {
    bool has_blocking = false;
    for (size_t i = 0; i < capture->member_count; i++)
        has_blocking |= capture->members[i].is_blocking;
    if (has_blocking && is_stream_work(request->call) && request->stream == DEFAULT_STREAM)
        return spoil(capture, cudaErrorStreamCaptureImplicit,
                     "the default stream would wait for a stream that is being captured; give this "
                     "call that stream",
                     caller);
    bool is_watched = thread_mode != cudaStreamCaptureModeRelaxed &&
                      capture->mode != cudaStreamCaptureModeRelaxed &&
                      (pthread_equal(capture->thread, pthread_self()) ||
                       (capture->mode == cudaStreamCaptureModeGlobal &&
                        thread_mode == cudaStreamCaptureModeGlobal));
    bool is_unsafe =
        (request->call == CALL_ALLOCATE && !(request->space & ALLOCATE_POOLED)) ||
        (request->call == CALL_FREE && request->address) ||
        (request->call == CALL_WAIT_FOR_STREAM && request->wait_mode == WAIT_UNTIL_DONE);
    if (request->call == CALL_WAIT_FOR_DEVICE || (is_unsafe && is_watched))
        return spoil(capture, cudaErrorStreamCaptureUnsupported,
                     "a stream is being captured; make this call before or after the capture",
                     caller);
    return cudaSuccess;
}

bool warpstep_intercept(const Request *request, Answer *answer, Caller caller) {
    if (warpstep_take_for_node(request, answer)) return true;
    if (!captures) return false;
    Call call = request->call;
    Membership stream = find(request->stream), event = find(request->event);
    if (call == CALL_FOLLOW_EVENT && (stream.capture || event.capture)) {
        answer->error = follow_event(request, stream, event, caller);
        return true;
    }
    if (stream.capture && is_stream_work(call)) {
        answer->error = capture_request(request, stream, caller);
        return true;
    }
    if (event.capture && (call == CALL_WAIT_FOR_EVENT || call == CALL_TIME_EVENT))
        answer->error =
            spoil(event.capture, cudaErrorCapturedEvent,
                  "an event in a capture is an edge of the graph, and never happens", caller);
    else if (event.capture)
        event.member->handle = UINT64_MAX; // it is destroyed, or recorded somewhere else
    for (Capture *capture = captures; capture && !answer->error; capture = capture->next)
        answer->error = check_bystander(request, capture, caller);
    return answer->error != cudaSuccess;
}

// ---- Beginning and ending ----

#define UNDER_LOCK(call)                                                                           \
    warpstep_lock();                                                                               \
    cudaError_t error = call;                                                                      \
    warpstep_unlock();                                                                             \
    return error

static cudaError_t begin(uint64_t stream, Graph *graph, Nodes after, cudaStreamCaptureMode mode,
                         Caller caller) {
    static unsigned long long count;
    REQUIRE(mode <= cudaStreamCaptureModeRelaxed, caller, cudaErrorInvalidValue,
            "the mode is unknown");
    REQUIRE(stream != DEFAULT_STREAM, caller, cudaErrorStreamCaptureUnsupported,
            "the default stream cannot be captured; create a stream, or use cudaStreamPerThread");
    REQUIRE(!find(stream).capture, caller, cudaErrorIllegalState,
            "the stream is being captured already");
    Answer answer = describe_stream(stream, caller);
    if (answer.error) return warpstep_set_last_error(answer.error);
    Capture *capture = malloc(sizeof *capture);
    if (!capture) abort();
    *capture = (Capture){graph ? graph : warpstep_new_graph(),
                         ++count,
                         mode,
                         pthread_self(),
                         !graph,
                         .next = captures};
    captures = capture;
    follow(join(capture, stream, !(answer.value & cudaStreamNonBlocking)), after.items, after.count,
           true);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    UNDER_LOCK(begin(warpstep_stream(stream, HERE), NULL, (Nodes){0}, mode, HERE));
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *after,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          cudaStreamCaptureMode mode) {
    (void)edges;
    if (warpstep_check_nodes(graph, after, count, HERE)) return cudaErrorInvalidValue;
    UNDER_LOCK(
        begin(warpstep_stream(stream, HERE), graph, (Nodes){(Node **)after, count}, mode, HERE));
}

// Whether the first stream follows all the work that the others have captured.
static bool is_joined(const Capture *capture) {
    const Nodes *nodes = &capture->graph->nodes;
    bool *is_reached = calloc(nodes->count + 1, sizeof *is_reached), is_whole = true;
    if (!is_reached) abort();
    for (size_t i = 0; i < capture->members[0].last.count; i++)
        is_reached[capture->members[0].last.items[i]->index] = true;
    for (size_t i = nodes->count; i--;)
        for (size_t k = 0; is_reached[i] && k < nodes->items[i]->before.count; k++)
            is_reached[nodes->items[i]->before.items[k]->index] = true;
    for (size_t i = 1; i < capture->member_count; i++)
        for (size_t k = 0; k < capture->members[i].last.count; k++)
            is_whole &= is_reached[capture->members[i].last.items[k]->index];
    free(is_reached);
    return is_whole;
}

static void forget(Capture *capture) {
    Capture **link = &captures;
    while (*link != capture) link = &(*link)->next;
    *link = capture->next;
    for (size_t i = 0; i < capture->member_count; i++) free(capture->members[i].last.items);
    free(capture->members);
    free(capture);
}

static cudaError_t end(uint64_t stream, cudaGraph_t *result, Caller caller) {
    Capture *capture = find(stream).capture;
    REQUIRE(capture, caller, cudaErrorIllegalState, "the stream is not being captured");
    if (capture->members[0].handle != stream)
        return spoil(capture, cudaErrorStreamCaptureUnmatched,
                     "the capture began in another stream", caller);
    Graph *graph = capture->graph;
    bool is_spoilt = capture->is_spoilt, is_good = !is_spoilt && is_joined(capture);
    if (!is_good && capture->owns_graph) warpstep_free_graph(graph);
    forget(capture);
    if (result) (void)GIVE(result, is_good ? graph : NULL, caller);
    if (is_spoilt) return warpstep_set_last_error(cudaErrorStreamCaptureInvalidated);
    REQUIRE(is_good, caller, cudaErrorStreamCaptureUnjoined,
            "another stream has captured work that this one does not follow; record an event "
            "there, and make this stream wait for it");
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    UNDER_LOCK(end(warpstep_stream(stream, HERE), graph, HERE));
}

// ---- Questions ----

static cudaError_t give_status(Membership stream, cudaStreamCaptureStatus *status, Caller caller) {
    REQUIRE_RESULT(status, caller);
    return GIVE(status,
                !stream.capture             ? cudaStreamCaptureStatusNone
                : stream.capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                            : cudaStreamCaptureStatusActive,
                caller);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
    UNDER_LOCK(give_status(find(warpstep_stream(stream, HERE)), status, HERE));
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **after, const cudaGraphEdgeData **edges,
                                     size_t *count) {
    warpstep_lock();
    Membership found = find(warpstep_stream(stream, HERE));
    if (found.capture && id) (void)GIVE(id, found.capture->id, HERE);
    if (found.capture && graph) (void)GIVE(graph, found.capture->graph, HERE);
    if (found.capture && after) (void)GIVE(after, found.member->last.items, HERE);
    if (found.capture && edges) (void)GIVE(edges, NULL, HERE);
    if (found.capture && count) (void)GIVE(count, found.member->last.count, HERE);
    cudaError_t error = give_status(found, status, HERE);
    warpstep_unlock();
    return error;
}

static cudaError_t change_last(Membership stream, Nodes after, unsigned flags, Caller caller) {
    REQUIRE(stream.capture, caller, cudaErrorIllegalState, "the stream is not being captured");
    cudaError_t error =
        warpstep_check_nodes(stream.capture->graph, after.items, after.count, caller);
    if (!error)
        follow(stream.member, after.items, after.count, flags == cudaStreamSetCaptureDependencies);
    return error;
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after,
                                                const cudaGraphEdgeData *edges, size_t count,
                                                unsigned flags) {
    (void)edges;
    UNDER_LOCK(
        change_last(find(warpstep_stream(stream, HERE)), (Nodes){after, count}, flags, HERE));
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
    REQUIRE_RESULT(mode, HERE);
    cudaStreamCaptureMode old = thread_mode;
    thread_mode = *mode;
    return GIVE(mode, old, HERE);
}
