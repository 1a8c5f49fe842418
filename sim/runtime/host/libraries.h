// What cuBLAS, cuRAND, graphs and pools have in common.
#ifndef SIM_RUNTIME_HOST_LIBRARIES_H
#define SIM_RUNTIME_HOST_LIBRARIES_H

#define WARPSTEP_HOST_RUNTIME // so that the libraries' headers leave cuda_runtime.h out

#include "sim/runtime/host/host.h"
#include "sim/runtime/routine.h"

// A handle points to zeroed memory. Live ones are known, so that a variable that was never set, or
// a handle that has been destroyed, gets an error and not a crash.
typedef enum {
    HANDLE_BLAS,
    HANDLE_LT,
    HANDLE_MATMUL,
    HANDLE_LAYOUT,
    HANDLE_PREFERENCE,
    HANDLE_GENERATOR,
    HANDLE_GRAPH,
    HANDLE_EXECUTABLE,
    HANDLE_NODE,
    HANDLE_POOL,
    HANDLE_KIND_COUNT,
} HandleKind;

void *warpstep_new_handle(HandleKind kind, size_t size);
bool warpstep_is_handle(HandleKind kind, const void *handle);
void warpstep_free_handle(HandleKind kind, void *handle);

// Room for one more element in an array from malloc. Aborts if there is none.
void *warpstep_grow(void *array, size_t count, size_t size);
#define APPEND(array, count, element)                                                              \
    ((array) = warpstep_grow(array, count, sizeof *(array)), (array)[(count)++] = (element))

// A library's call fails. That is a finding if the program ignores the result.
void warpstep_library_failure(const char *status, const char *reason, Caller caller);

// Ends the program: "CALL WORDS", at the line of the call.
void warpstep_refuse_program(const char *words, Caller caller);

MatrixView warpstep_vector(const char *name, const void *cells, cudaDataType type, uint64_t count,
                           int64_t step);
Answer warpstep_run_routine(const Routine *routine, cudaStream_t stream, Caller caller);

// errors.c
// A failure that is no finding even if the program never looks.
cudaError_t warpstep_set_last_error(cudaError_t error);

// streams.c: to and from the address of a CALL_ADD_CALLBACK, which serves for one call.
uint64_t warpstep_keep_host_function(cudaHostNodeParams function);
cudaHostNodeParams warpstep_take_host_function(uint64_t callback);

// kernels.c: of a kernel that has been launched or tried.
const KernelFacts *warpstep_kernel_facts(const void *stub, Caller caller);

// capture.c
bool warpstep_is_capturing(cudaStream_t stream, Caller caller);
// Whether the request has gone into a graph, or a capture forbids it. Call it under the lock.
bool warpstep_intercept(const Request *request, Answer *answer, Caller caller);

// pools.c
// The program frees this. True if a graph keeps the memory for its next launch.
bool warpstep_return_to_pool(const void *pointer);

#endif
