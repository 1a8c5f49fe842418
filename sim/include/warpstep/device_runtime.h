// The runtime's calls that a kernel may make, and launches from a kernel.
#pragma once
#include "c_library.h"
#include "runtime_api.h"
#include "threads.h"

#define cudaStreamTailLaunch ((cudaStream_t)WARPSTEP_TAIL_STREAM)
#define cudaStreamFireAndForget ((cudaStream_t)WARPSTEP_FORGETFUL_STREAM)

namespace __warpstep {

// clang refuses a launch in device code, but only in a function that it has seen a kernel call. So
// sim/front/compile/dialect.c puts each such launch in a lambda, which is called through a
// variable.
template <class Launch> WARPSTEP_BOTH void call_launch(const Launch &launch) { launch(); }
template <class Launch> constexpr void (*launcher)(const Launch &) = call_launch<Launch>;
template <class Launch> WARPSTEP_BOTH void launch_child(const Launch &launch) {
    launcher<Launch>(launch);
}

// Copies, or with no source fills.
template <class Byte>
__global__ void move_bytes(Byte *to, const Byte *from, Byte value, size_t size) {
    for (size_t i = threadIdx.x; i < size; i += blockDim.x) to[i] = from ? from[i] : value;
}

template <class Byte>
WARPSTEP_DEVICE cudaError_t move_later(void *to, const void *from, int value, size_t size,
                                       cudaStream_t stream) {
    launch_child([&] {
        move_bytes<Byte><<<1, 256, 0, stream>>>((Byte *)to, (const Byte *)from, value, size);
    });
    return cudaSuccess;
}

WARPSTEP_DEVICE const char *name_error(cudaError_t error, bool in_words) {
    if (error == cudaErrorInvalidConfiguration)
        return in_words ? "invalid configuration argument" : "cudaErrorInvalidConfiguration";
    if (error == cudaErrorMemoryAllocation)
        return in_words ? "out of memory" : "cudaErrorMemoryAllocation";
    if (error == cudaSuccess) return in_words ? "no error" : "cudaSuccess";
    return in_words ? "unknown error" : "cudaErrorUnknown";
}

} // namespace __warpstep

// clang-format off
template <class Byte = char>
WARPSTEP_DEVICE cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind, cudaStream_t stream = 0) {
    return __warpstep::move_later<Byte>(to, from, 0, size, stream);
}
template <class Byte = char>
WARPSTEP_DEVICE cudaError_t cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream = 0) {
    return __warpstep::move_later<Byte>(to, nullptr, value, size, stream);
}

// Host code may take the address of a call, as in shared_ptr(p, cudaFree). clang then picks the
// host's, unless one of these is a template.
#define WS_CALL WARPSTEP_DEVICE cudaError_t
template <class T> WARPSTEP_DEVICE cudaError_t cudaMalloc(T **pointer, size_t size) {
    return (*pointer = (T *)malloc(size)) ? cudaSuccess : cudaErrorMemoryAllocation;
}
WS_CALL cudaFree(void *pointer) { return free(pointer), cudaSuccess; }
WS_CALL cudaGetLastError() { return (cudaError_t)__warpstep_runtime_call(WARPSTEP_TAKE_ERROR, 0); }
WS_CALL cudaPeekAtLastError() { return (cudaError_t)__warpstep_runtime_call(WARPSTEP_PEEK_AT_ERROR, 0); }
WS_CALL cudaGetDevice(int *device) { return *device = 0, cudaSuccess; }
WS_CALL cudaGetDeviceCount(int *count) { return *count = 1, cudaSuccess; }
WS_CALL cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
    return *stream = (cudaStream_t)__warpstep_runtime_call(WARPSTEP_NEW_STREAM, 0), cudaSuccess;
}
WS_CALL cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
// A grid that waits for any event has all its launches run in the order that it made them.
WS_CALL cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) {
    return (cudaError_t)__warpstep_runtime_call(WARPSTEP_WAIT_FOR_EVENT, 0);
}
WS_CALL cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) { return *event = nullptr, cudaSuccess; }
WS_CALL cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
WS_CALL cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
#undef WS_CALL
WARPSTEP_DEVICE const char *cudaGetErrorName(cudaError_t error) { return __warpstep::name_error(error, false); }
WARPSTEP_DEVICE const char *cudaGetErrorString(cudaError_t error) { return __warpstep::name_error(error, true); }
// clang-format on

// A kernel here starts only when the one before it in its stream has ended, so it never has to
// wait.
WARPSTEP_DEVICE void cudaGridDependencySynchronize() {}
WARPSTEP_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}

// Thrust and CUB name these. A kernel that calls one of the first two is refused.
extern "C" __device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
extern "C" __device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid,
                                                   dim3 block, unsigned shared,
                                                   cudaStream_t stream);
WARPSTEP_BOTH cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance() {
    return cudaErrorNotSupported;
}
