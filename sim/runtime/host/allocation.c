// Calls that allocate, free and ask about memory.
#include "sim/runtime/host/libraries.h"

enum { PITCH_ALIGNMENT = 512, HOST_ALLOC_FLAGS = 7, HOST_REGISTER_FLAGS = 15 };

static Answer call_at(Call call, const void *pointer, size_t size, Caller caller) {
    return warpstep_call((Request){.call = call, .address = (uintptr_t)pointer, .size = size},
                         caller);
}

static cudaError_t check_stream(cudaStream_t stream, Caller caller) {
    return warpstep_call(
               (Request){.call = CALL_DESCRIBE_STREAM, .stream = warpstep_stream(stream, caller)},
               caller)
        .error;
}

static cudaError_t allocate_in(uint64_t space, void **pointer, size_t size, Caller caller) {
    REQUIRE_RESULT(pointer, caller);
    Answer answer =
        warpstep_call((Request){.call = CALL_ALLOCATE, .size = size, .space = space}, caller);
    (void)GIVE(pointer, (void *)answer.address, caller);
    return answer.error;
}

cudaError_t cudaMalloc(void **pointer, size_t size) {
    return allocate_in(SPACE_GLOBAL, pointer, size, HERE);
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, HERE, cudaErrorInvalidValue,
            "the flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    return allocate_in(SPACE_MANAGED, pointer, size, HERE);
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
    return allocate_in(SPACE_PINNED, pointer, size, HERE);
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
    uint32_t incoherent = flags & ALLOCATE_INCOHERENT;
    REQUIRE(flags - incoherent <= HOST_ALLOC_FLAGS, HERE, cudaErrorInvalidValue,
            "a flag is unknown");
    return allocate_in(SPACE_PINNED | incoherent, pointer, size, HERE);
}

static size_t product_or_most(size_t a, size_t b) {
    return b && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

static cudaError_t allocate_rows(void **pointer, size_t *pitch, size_t width, size_t rows,
                                 Caller caller) {
    REQUIRE_RESULT(pitch, caller);
    size_t padded = LARGER(width, round_up(width, PITCH_ALIGNMENT));
    cudaError_t error = allocate_in(SPACE_GLOBAL, pointer, product_or_most(padded, rows), caller);
    return error ? error : GIVE(pitch, padded, caller);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    return allocate_rows(pointer, pitch, width, height, HERE);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
    REQUIRE_RESULT(pointer, HERE);
    cudaPitchedPtr result = {.xsize = extent.width, .ysize = extent.height};
    cudaError_t error = allocate_rows(&result.ptr, &result.pitch, extent.width,
                                      product_or_most(extent.height, extent.depth), HERE);
    return error ? error : GIVE(pointer, result, HERE);
}

cudaError_t cudaFree(void *pointer) {
    if (warpstep_return_to_pool(pointer)) return cudaSuccess;
    return warpstep_call(
               (Request){.call = CALL_FREE, .address = (uintptr_t)pointer, .space = SPACE_GLOBAL},
               HERE)
        .error;
}

cudaError_t cudaFreeHost(void *pointer) {
    return warpstep_call(
               (Request){.call = CALL_FREE, .address = (uintptr_t)pointer, .space = SPACE_PINNED},
               HERE)
        .error;
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags) {
    REQUIRE(flags <= HOST_REGISTER_FLAGS, HERE, cudaErrorInvalidValue, "a flag is unknown");
    return call_at(CALL_REGISTER_MEMORY, pointer, size, HERE).error;
}

cudaError_t cudaHostUnregister(void *pointer) {
    return call_at(CALL_UNREGISTER_MEMORY, pointer, 0, HERE).error;
}

cudaError_t cudaHostGetDevicePointer(void **device_pointer, void *pointer, unsigned flags) {
    REQUIRE_RESULT(device_pointer, HERE);
    REQUIRE(!flags, HERE, cudaErrorInvalidValue, "the flags must be 0");
    Answer answer = call_at(CALL_MAP_MEMORY, pointer, 0, HERE);
    return answer.error ? answer.error : GIVE(device_pointer, (void *)answer.address, HERE);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
    REQUIRE_RESULT(attributes, HERE);
    Answer answer = call_at(CALL_FIND_MEMORY, pointer, 0, HERE);
    cudaMemoryType type = (cudaMemoryType)answer.value;
    cudaPointerAttributes result = {
        .type = type,
        .device = type == cudaMemoryTypeUnregistered ? cudaInvalidDeviceId : 0,
        .devicePointer = type == cudaMemoryTypeUnregistered ? NULL : (void *)pointer,
        .hostPointer = type == cudaMemoryTypeDevice ? NULL : (void *)pointer,
    };
    return answer.error ? answer.error : GIVE(attributes, result, HERE);
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    Answer answer = call_at(CALL_MEMORY_LEFT, NULL, 0, HERE);
    if (answer.error) return answer.error;
    if (available) (void)GIVE(available, answer.value, HERE);
    return total ? GIVE(total, warpstep_link.mailbox->max_memory, HERE) : cudaSuccess;
}

// Hints about where managed memory should live change nothing here, but they can be wrong.
static cudaError_t check_hint(const void *pointer, size_t size, int device, Caller caller) {
    REQUIRE(device == 0 || device == cudaCpuDeviceId, caller, cudaErrorInvalidDevice,
            "the only device is number 0");
    REQUIRE(size, caller, cudaErrorInvalidValue, "the size is 0");
    for (int end = 0; end < 2; end++) {
        Answer answer =
            call_at(CALL_FIND_MEMORY, (const char *)pointer + (end ? size - 1 : 0), 0, caller);
        if (answer.error) return answer.error;
        REQUIRE(answer.value == cudaMemoryTypeManaged, caller, cudaErrorInvalidValue,
                "the range is not within managed memory");
    }
    return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device,
                                 cudaStream_t stream) {
    cudaError_t error = check_stream(stream, HERE);
    return error ? error : check_hint(pointer, size, device, HERE);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice, int device) {
    REQUIRE(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy, HERE,
            cudaErrorInvalidValue, "the advice is unknown");
    bool names_device = advice >= cudaMemAdviseSetPreferredLocation &&
                        advice != cudaMemAdviseUnsetPreferredLocation;
    return check_hint(pointer, size, names_device ? device : 0, HERE);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
                                     unsigned flags) {
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                flags == cudaMemAttachSingle,
            HERE, cudaErrorInvalidValue, "a flag is unknown");
    REQUIRE(flags != cudaMemAttachSingle || warpstep_stream(stream, HERE) != DEFAULT_STREAM, HERE,
            cudaErrorInvalidValue, "memory cannot be attached to the default stream alone");
    REQUIRE(!is_device_address((uintptr_t)pointer) || !(uint32_t)(uintptr_t)pointer, HERE,
            cudaErrorInvalidValue, "the pointer is not at the start of its allocation");
    cudaError_t error = check_stream(stream, HERE);
    return error ? error : check_hint(pointer, LARGER(size, 1), 0, HERE);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    REQUIRE_RESULT(pointer, HERE);
    Answer answer = call_at(CALL_FIND_VARIABLE, symbol, 0, HERE);
    return answer.error ? answer.error : GIVE(pointer, (void *)answer.address, HERE);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    REQUIRE_RESULT(size, HERE);
    Answer answer = call_at(CALL_FIND_VARIABLE, symbol, 0, HERE);
    return answer.error ? answer.error : GIVE(size, answer.value, HERE);
}
