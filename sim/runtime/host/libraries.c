#include "sim/runtime/host/libraries.h"

#include <search.h>
#include <stdio.h>

static void *live_handles[HANDLE_KIND_COUNT];

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void *warpstep_new_handle(HandleKind kind, size_t size) {
    void *handle = calloc(1, size);
    warpstep_lock();
    if (!handle || !tsearch(handle, &live_handles[kind], compare_addresses)) abort();
    warpstep_unlock();
    return handle;
}

bool warpstep_is_handle(HandleKind kind, const void *handle) {
    warpstep_lock();
    bool is_live = tfind(handle, &live_handles[kind], compare_addresses) != NULL;
    warpstep_unlock();
    return is_live;
}

void warpstep_free_handle(HandleKind kind, void *handle) {
    warpstep_lock();
    tdelete(handle, &live_handles[kind], compare_addresses);
    warpstep_unlock();
    free(handle);
}

// The capacity is not kept: it is the next power of two.
void *warpstep_grow(void *array, size_t count, size_t size) {
    if (count & (count - 1)) return array;
    void *larger = reallocarray(array, LARGER(2 * count, 1), size);
    if (!larger) abort();
    return larger;
}

void warpstep_library_failure(const char *status, const char *reason, Caller caller) {
    char text[256];
    (void)snprintf(text, sizeof text, "%s %s", status, reason);
    warpstep_lock();
    warpstep_put_text(text);
    warpstep_exchange(&(Request){.call = CALL_NOTE_FAILURE, .error = LIBRARY_FAILURE}, caller);
    warpstep_unlock();
}

void warpstep_refuse_program(const char *words, Caller caller) {
    warpstep_lock();
    warpstep_put_text(words);
    warpstep_exchange(&(Request){.call = CALL_REFUSE}, caller);
    warpstep_unlock();
}

MatrixView warpstep_vector(const char *name, const void *cells, cudaDataType type, uint64_t count,
                           int64_t step) {
    MatrixView vector = {.address = (uintptr_t)cells,
                         .rows = count,
                         .columns = 1,
                         .row_step = (uint64_t)llabs(step),
                         .type = type,
                         .is_reversed = step < 0};
    strncpy(vector.name, name, sizeof vector.name - 1);
    return vector;
}

Answer warpstep_run_routine(const Routine *routine, cudaStream_t stream, Caller caller) {
    Request request = {
        .call = CALL_ROUTINE, .size = sizeof *routine, .stream = warpstep_stream(stream, caller)};
    warpstep_adopt_library_writes();
    // While a routine that answers the host waits, another thread may have to use the window.
    if (routine->answers_host) {
        Answer wait = warpstep_call(
            (Request){.call = CALL_WAIT_FOR_STREAM, .stream = request.stream}, caller);
        if (wait.error) return wait;
    }
    warpstep_lock();
    memcpy(warpstep_link.mailbox->window, routine, sizeof *routine);
    Answer answer = warpstep_call(request, caller);
    warpstep_unlock();
    return answer;
}
