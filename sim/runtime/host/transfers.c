// Copies and fills. Every form becomes one Transfer in three dimensions.
#include "sim/runtime/host/arrays.h"

// A call either takes a stream, or uses the default one and is more or less synchronous.
typedef struct {
    cudaStream_t stream;
    bool is_asynchronous;
    Caller caller;
} Manner;

#define NOW ((Manner){NULL, false, HERE})
#define IN(stream) ((Manner){stream, true, HERE})

static Region rows_at(const void *pointer, size_t pitch) {
    return (Region){(uintptr_t)pointer, pitch, 0};
}

static Region slices_at(cudaPitchedPtr pointer, cudaPos start) {
    size_t slice_pitch = pointer.pitch * pointer.ysize;
    return (Region){(uintptr_t)pointer.ptr + start.x + start.y * pointer.pitch +
                        start.z * slice_pitch,
                    pointer.pitch, slice_pitch};
}

static cudaError_t send_transfer(Call call, Transfer transfer, int value, Manner manner) {
    transfer.is_asynchronous = manner.is_asynchronous;
    warpstep_find_rooms(&transfer, manner.caller);
    warpstep_adopt_library_writes();
    Request request = {.call = call,
                       .fill_value = (uint32_t)value,
                       .stream = warpstep_stream(manner.stream, manner.caller),
                       .transfer = transfer};
    return warpstep_call(request, manner.caller).error;
}

static cudaError_t copy(Region to, Region from, cudaExtent extent, cudaMemcpyKind kind,
                        Manner manner) {
    return send_transfer(
        CALL_COPY,
        (Transfer){to, from, extent.width, extent.height, extent.depth, .direction = kind}, 0,
        manner);
}

static cudaError_t fill(Region to, int value, cudaExtent extent, Manner manner) {
    return send_transfer(
        CALL_FILL,
        (Transfer){to, .width = extent.width, .height = extent.height, .depth = extent.depth},
        value, manner);
}

static cudaError_t copy_bytes(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                              Manner manner) {
    return copy(rows_at(to, size), rows_at(from, size), (cudaExtent){size, 1, 1}, kind, manner);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    return copy_bytes(to, from, size, kind, NOW);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return copy_bytes(to, from, size, kind, IN(stream));
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    return copy(rows_at(to, to_pitch), rows_at(from, from_pitch), (cudaExtent){width, height, 1},
                kind, NOW);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return copy(rows_at(to, to_pitch), rows_at(from, from_pitch), (cudaExtent){width, height, 1},
                kind, IN(stream));
}

cudaError_t warpstep_copy_box(const cudaMemcpy3DParms *given, cudaStream_t stream,
                              bool is_asynchronous, Caller caller) {
    REQUIRE(given, caller, cudaErrorInvalidValue, "the copy's description is null");
    cudaMemcpy3DParms box = *given;
    cudaError_t error = warpstep_resolve_arrays(&box, caller);
    if (error) return error;
    return copy(slices_at(box.dstPtr, box.dstPos), slices_at(box.srcPtr, box.srcPos), box.extent,
                box.kind, (Manner){stream, is_asynchronous, caller});
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
    return warpstep_copy_box(copy, NULL, false, HERE);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
    return warpstep_copy_box(copy, stream, true, HERE);
}

// `usual` is the direction between the host and the variable, and says which is the target.
static cudaError_t copy_variable(const void *symbol, void *other, size_t size, size_t offset,
                                 cudaMemcpyKind kind, cudaMemcpyKind usual, Manner manner) {
    Answer variable = warpstep_call(
        (Request){.call = CALL_FIND_VARIABLE, .address = (uintptr_t)symbol}, manner.caller);
    if (variable.error) return variable.error;
    REQUIRE(!size || (offset <= variable.value && size <= variable.value - offset), manner.caller,
            cudaErrorInvalidValue, "the copy goes past the end of the variable");
    REQUIRE(kind == usual || kind >= cudaMemcpyDeviceToDevice, manner.caller,
            cudaErrorInvalidMemcpyDirection, "the direction puts the variable on the host");
    void *place = (void *)(variable.address + offset);
    return usual == cudaMemcpyHostToDevice ? copy_bytes(place, other, size, kind, manner)
                                           : copy_bytes(other, place, size, kind, manner);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
    return copy_variable(symbol, (void *)from, size, offset, kind, cudaMemcpyHostToDevice, NOW);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_variable(symbol, (void *)from, size, offset, kind, cudaMemcpyHostToDevice,
                         IN(stream));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
    return copy_variable(symbol, to, size, offset, kind, cudaMemcpyDeviceToHost, NOW);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_variable(symbol, to, size, offset, kind, cudaMemcpyDeviceToHost, IN(stream));
}

cudaError_t cudaMemset(void *to, int value, size_t size) {
    return fill(rows_at(to, size), value, (cudaExtent){size, 1, 1}, NOW);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream) {
    return fill(rows_at(to, size), value, (cudaExtent){size, 1, 1}, IN(stream));
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
    return fill(rows_at(to, pitch), value, (cudaExtent){width, height, 1}, NOW);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return fill(rows_at(to, pitch), value, (cudaExtent){width, height, 1}, IN(stream));
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return fill(slices_at(to, (cudaPos){0}), value, extent, NOW);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
    return fill(slices_at(to, (cudaPos){0}), value, extent, IN(stream));
}
