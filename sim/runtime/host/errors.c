// How a call ends: its error code, the thread's last error, and their names.
#include "sim/runtime/host/libraries.h"

#include <unistd.h>

static _Thread_local cudaError_t last_error;

// A wait that no kernel can end may still be ended by another of the program's threads.
static Answer wait_for_answer(Request *request, Caller caller) {
    for (;;) {
        Answer answer = warpstep_exchange(request, caller);
        if (answer.error != cudaErrorNotReady || request->wait_mode != WAIT_UNTIL_DONE)
            return answer;
        if (warpstep_has_other_threads())
            usleep(200);
        else
            request->wait_mode = WAIT_OR_DEADLOCK;
    }
}

Answer warpstep_call(Request request, Caller caller) {
    warpstep_lock();
    bool is_called_back = warpstep_link.is_called_back;
    Answer answer = {0};
    bool is_answered = !is_called_back && warpstep_intercept(&request, &answer, caller);
    warpstep_unlock();
    if (is_called_back)
        return (Answer){
            .error = warpstep_refuse(cudaErrorNotPermitted,
                                     "a stream's host function may not call the runtime", caller)};
    if (!is_answered) answer = wait_for_answer(&request, caller);
    if (answer.error && answer.error != cudaErrorNotReady) last_error = answer.error;
    return answer;
}

cudaError_t warpstep_set_last_error(cudaError_t error) { return last_error = error; }

cudaError_t warpstep_refuse(cudaError_t error, const char *reason, Caller caller) {
    if (warpstep_link.is_forked) return last_error = cudaErrorInitializationError;
    warpstep_lock();
    warpstep_put_text(reason);
    warpstep_exchange(&(Request){.call = CALL_NOTE_FAILURE, .error = error}, caller);
    warpstep_unlock();
    return last_error = error;
}

static cudaError_t look_at_last_error(Caller caller) {
    if (last_error) warpstep_exchange(&(Request){.call = CALL_FORGIVE}, caller);
    return last_error;
}

cudaError_t cudaPeekAtLastError(void) { return look_at_last_error(HERE); }

cudaError_t cudaGetLastError(void) {
    cudaError_t error = look_at_last_error(HERE);
    last_error = cudaSuccess;
    return error;
}

typedef struct {
    cudaError_t error;
    const char *name, *hip_name, *text;
} ErrorWords;

static ErrorWords words_for(cudaError_t error) {
    static const ErrorWords known[] = {
#define X(name, hip_name, number, text) {name, #name, #hip_name, text},
        WARPSTEP_ERRORS(X)
#undef X
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].error == error) return known[i];
    const char *unknown = "unrecognized error code";
    return (ErrorWords){error, unknown, "hipErrorUnknown", unknown};
}

const char *cudaGetErrorName(cudaError_t error) { return words_for(error).name; }
const char *hipGetErrorName(cudaError_t error) { return words_for(error).hip_name; }
const char *cudaGetErrorString(cudaError_t error) { return words_for(error).text; }
