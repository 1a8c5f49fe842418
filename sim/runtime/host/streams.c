// Streams, events and host functions. The device keeps them; this passes the calls on.
#include "sim/runtime/host/libraries.h"

extern const int __warpstep_stream_per_thread __attribute__((weak));

enum { GREATEST_PRIORITY = -5, LEAST_PRIORITY = 0 };

typedef struct {
    cudaHostFn_t function;
    cudaStreamCallback_t callback;
    cudaStream_t stream;
    void *data;
} HostFunction;

static unsigned resets;

void warpstep_forget_streams(void) { resets++; }

uint64_t warpstep_stream(cudaStream_t stream, Caller caller) {
    static _Thread_local uint64_t own_stream;
    static _Thread_local unsigned resets_seen;
    if (!stream) stream = &__warpstep_stream_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
    if (stream != cudaStreamPerThread) return (uintptr_t)stream;
    if (!own_stream || resets_seen != resets)
        own_stream = warpstep_call((Request){.call = CALL_CREATE_STREAM}, caller).address;
    resets_seen = resets;
    return own_stream;
}

static Answer call_on(Call call, cudaStream_t stream, cudaEvent_t event, Caller caller) {
    return warpstep_call((Request){.call = call,
                                   .stream = warpstep_stream(stream, caller),
                                   .event = (uintptr_t)event},
                         caller);
}

static cudaError_t query(Request request, Caller caller) {
    warpstep_lock();
    request.wait_mode = warpstep_polling_wait_mode(request.stream + request.event);
    cudaError_t error = warpstep_call(request, caller).error;
    if (error != cudaErrorNotReady) warpstep_note_progress();
    warpstep_unlock();
    return error;
}

static cudaError_t create_stream(cudaStream_t *stream, unsigned flags, int priority,
                                 Caller caller) {
    REQUIRE_RESULT(stream, caller);
    REQUIRE(flags <= cudaStreamNonBlocking, caller, cudaErrorInvalidValue, "a flag is unknown");
    priority = LARGER(GREATEST_PRIORITY, SMALLER(priority, LEAST_PRIORITY));
    Answer answer = warpstep_call(
        (Request){.call = CALL_CREATE_STREAM, .flags = flags, .size = (uint64_t)priority}, caller);
    return answer.error ? answer.error : GIVE(stream, (cudaStream_t)answer.address, caller);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return create_stream(stream, 0, 0, HERE); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return create_stream(stream, flags, 0, HERE);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    return create_stream(stream, flags, priority, HERE);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least) (void)GIVE(least, LEAST_PRIORITY, HERE);
    return greatest ? GIVE(greatest, GREATEST_PRIORITY, HERE) : cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    REQUIRE_RESULT(flags, HERE);
    Answer answer = call_on(CALL_DESCRIBE_STREAM, stream, NULL, HERE);
    return answer.error ? answer.error : GIVE(flags, (unsigned)answer.value, HERE);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    REQUIRE_RESULT(priority, HERE);
    Answer answer = call_on(CALL_DESCRIBE_STREAM, stream, NULL, HERE);
    return answer.error ? answer.error : GIVE(priority, (int)answer.address, HERE);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    REQUIRE((uintptr_t)stream > (uintptr_t)cudaStreamPerThread, HERE,
            cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed");
    return call_on(CALL_DESTROY_STREAM, stream, NULL, HERE).error;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call_on(CALL_WAIT_FOR_STREAM, stream, NULL, HERE).error;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return query((Request){.call = CALL_WAIT_FOR_STREAM, .stream = warpstep_stream(stream, HERE)},
                 HERE);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    REQUIRE(flags == cudaEventWaitDefault, HERE, cudaErrorInvalidValue, "a flag is unknown");
    return call_on(CALL_FOLLOW_EVENT, stream, event, HERE).error;
}

static cudaError_t add_host_function(HostFunction function, Caller caller) {
    REQUIRE(function.function || function.callback, caller, cudaErrorInvalidValue,
            "the function is null");
    HostFunction *kept = malloc(sizeof *kept);
    REQUIRE(kept, caller, cudaErrorMemoryAllocation, "the host is out of memory");
    *kept = function;
    Request request = {.call = CALL_ADD_CALLBACK,
                       .address = (uintptr_t)kept,
                       .stream = warpstep_stream(function.stream, caller)};
    cudaError_t error = warpstep_call(request, caller).error;
    if (error) free(kept);
    return error; // NOLINT(clang-analyzer-unix.Malloc): it comes back in warpstep_call_back
}

uint64_t warpstep_keep_host_function(cudaHostNodeParams function) {
    HostFunction *kept = malloc(sizeof *kept);
    if (!kept) abort();
    *kept = (HostFunction){.function = function.fn, .data = function.userData};
    return (uintptr_t)kept;
}

cudaHostNodeParams warpstep_take_host_function(uint64_t callback) {
    HostFunction kept = *(HostFunction *)callback;
    free((void *)callback);
    return (cudaHostNodeParams){kept.function, kept.data};
}

void warpstep_call_back(uint64_t callback) {
    HostFunction kept = *(HostFunction *)callback;
    free((void *)callback);
    if (kept.function)
        kept.function(kept.data);
    else
        kept.callback(kept.stream, cudaSuccess, kept.data);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    return add_host_function((HostFunction){.function = function, .stream = stream, .data = data},
                             HERE);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags) {
    REQUIRE(!flags, HERE, cudaErrorInvalidValue, "the flags must be 0");
    REQUIRE(!warpstep_is_capturing(stream, HERE), HERE, cudaErrorStreamCaptureUnsupported,
            "a callback cannot be captured; use cudaLaunchHostFunc");
    return add_host_function((HostFunction){.callback = callback, .stream = stream, .data = data},
                             HERE);
}

static cudaError_t create_event(cudaEvent_t *event, unsigned flags, Caller caller) {
    REQUIRE_RESULT(event, caller);
    REQUIRE(flags < 2 * cudaEventInterprocess, caller, cudaErrorInvalidValue, "a flag is unknown");
    REQUIRE(!(flags & cudaEventInterprocess) || flags & cudaEventDisableTiming, caller,
            cudaErrorInvalidValue, "an event for other processes cannot be timed");
    Answer answer = warpstep_call((Request){.call = CALL_CREATE_EVENT, .flags = flags}, caller);
    return answer.error ? answer.error : GIVE(event, (cudaEvent_t)answer.address, caller);
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return create_event(event, 0, HERE); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    return create_event(event, flags, HERE);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call_on(CALL_DESTROY_EVENT, cudaStreamLegacy, event, HERE).error;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call_on(CALL_RECORD_EVENT, stream, event, HERE).error;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call_on(CALL_WAIT_FOR_EVENT, cudaStreamLegacy, event, HERE).error;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return query((Request){.call = CALL_WAIT_FOR_EVENT, .event = (uintptr_t)event}, HERE);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    REQUIRE_RESULT(milliseconds, HERE);
    const cudaEvent_t events[2] = {start, end};
    double times[2];
    cudaError_t error = cudaSuccess;
    for (int i = 0; i < 2 && (!error || error == cudaErrorNotReady); i++) {
        Answer answer = warpstep_call((Request){.call = CALL_TIME_EVENT,
                                                .wait_mode = WAIT_ONE_TURN,
                                                .event = (uintptr_t)events[i]},
                                      HERE);
        if (answer.error) error = answer.error;
        times[i] = (double)answer.value * 1e-6;
    }
    return error ? error : GIVE(milliseconds, (float)(times[1] - times[0]), HERE);
}
