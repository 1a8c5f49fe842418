// CUDA arrays: the calls that allocate, describe, fill and free them.
#include "sim/runtime/host/arrays.h"

#define LIVE_ARRAY 0x6172726179212121
enum { CUBE_FACES = 6, KNOWN_FLAGS = 15 };
enum { MAX_WIDTH = 131072, MAX_HEIGHT = 65536, MAX_SIDE = 16384, MAX_LAYERS = 2048 };

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
    return (cudaChannelFormatDesc){x, y, z, w, kind};
}

unsigned warpstep_texel_bytes(cudaChannelFormatDesc format) {
    int bits = format.x;
    bool has_width =
        bits == 32 || bits == 16 || (bits == 8 && format.f != cudaChannelFormatKindFloat);
    bool has_count = format.z == format.w && (format.y == bits || !format.y) &&
                     (!format.z || (format.z == bits && format.y));
    if (!has_width || !has_count || format.f >= cudaChannelFormatKindNone) return 0;
    return (unsigned)(format.x + format.y + format.z + format.w) / 8;
}

cudaError_t warpstep_check_array(const struct cudaArray *array, Caller caller) {
    REQUIRE(array && !is_device_address((uintptr_t)array) && array->mark == LIVE_ARRAY, caller,
            cudaErrorInvalidResourceHandle,
            "the array did not come from cudaMallocArray or its like, or has been freed");
    return cudaSuccess;
}

static size_t row_bytes(const struct cudaArray *array) {
    return array->extent.width * warpstep_texel_bytes(array->format);
}

static size_t array_bytes(const struct cudaArray *array) {
    return row_bytes(array) * LARGER(array->extent.height, 1) * LARGER(array->extent.depth, 1);
}

static bool has_layers(unsigned flags) { return flags & (cudaArrayLayered | cudaArrayCubemap); }

static cudaError_t check_shape(cudaExtent extent, unsigned flags, Caller caller) {
    REQUIRE(flags <= KNOWN_FLAGS, caller, cudaErrorInvalidValue, "a flag is unknown");
    REQUIRE(extent.width && (has_layers(flags) ? extent.depth : extent.height || !extent.depth),
            caller, cudaErrorInvalidValue, "the extent lacks a width, a height or layers");
    size_t faces = flags & cudaArrayCubemap ? CUBE_FACES : 1;
    REQUIRE(faces == 1 || (extent.width == extent.height && extent.depth % faces == 0 &&
                           (flags & cudaArrayLayered || extent.depth == faces)),
            caller, cudaErrorInvalidValue, "a cubemap has six square faces");
    size_t side = has_layers(flags) ? 2 * MAX_SIDE : MAX_SIDE;
    REQUIRE(extent.depth ? LARGER(extent.width, extent.height) <= side &&
                               extent.depth <= (has_layers(flags) ? MAX_LAYERS * faces : MAX_SIDE)
                         : extent.width <= MAX_WIDTH && extent.height <= MAX_HEIGHT,
            caller, cudaErrorInvalidValue, "the extent is over the device's limit for an array");
    return cudaSuccess;
}

static size_t halved(size_t size) { return size > 1 ? size / 2 : size; }

// Fills in each level, with addresses that count from 0, and returns their size in all.
static size_t lay_out_levels(struct cudaArray *levels, struct cudaArray level) {
    for (; level.levels; level.levels--) {
        *levels++ = level;
        level.address += array_bytes(&level);
        level.extent.width = halved(level.extent.width);
        level.extent.height = halved(level.extent.height);
        if (!has_layers(level.flags)) level.extent.depth = halved(level.extent.depth);
    }
    return level.address;
}

// `levels` is 0 for a plain array.
static cudaError_t allocate_array(cudaArray_t *result, const cudaChannelFormatDesc *format,
                                  cudaExtent extent, unsigned levels, unsigned flags,
                                  Caller caller) {
    REQUIRE_RESULT(result, caller);
    REQUIRE(format && warpstep_texel_bytes(*format), caller, cudaErrorInvalidChannelDescriptor,
            "an array has 1, 2 or 4 equal channels of 8, 16 or 32 bits");
    cudaError_t error = check_shape(extent, flags, caller);
    if (error) return error;
    size_t longest =
        LARGER(LARGER(extent.width, extent.height), has_layers(flags) ? 0 : extent.depth);
    unsigned count = 1;
    while (count < levels && longest >> count) count++;
    struct cudaArray *array = calloc(count, sizeof *array);
    REQUIRE(array, caller, cudaErrorMemoryAllocation, "the host has no memory left");
    size_t size = lay_out_levels(
        array, (struct cudaArray){LIVE_ARRAY, 0, *format, extent, flags, count, levels > 0});
    Answer answer = warpstep_call(
        (Request){.call = CALL_ALLOCATE_FOR, .size = size, .role = ROLE_ARRAY}, caller);
    if (answer.error) {
        free(array);
        return answer.error;
    }
    for (unsigned i = 0; i < count; i++) array[i].address += answer.address;
    return GIVE(result, array, caller);
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
    return allocate_array(array, format, (cudaExtent){width, height, 0}, 0, flags, HERE);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags) {
    return allocate_array(array, format, extent, 0, flags, HERE);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *array,
                                     const cudaChannelFormatDesc *format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
    return allocate_array((cudaArray_t *)array, format, extent, LARGER(levels, 1), flags, HERE);
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *result, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
    REQUIRE_RESULT(result, HERE);
    cudaArray_t first = (cudaArray_t)mipmap;
    cudaError_t error = warpstep_check_array(first, HERE);
    if (error) return error;
    REQUIRE(level < first->levels, HERE, cudaErrorInvalidValue, "the array has no such level");
    return GIVE(result, first + level, HERE);
}

// The description stays, so that a later use of the handle is refused and does not crash.
static cudaError_t free_array(cudaArray_t array, bool is_mipmapped, Caller caller) {
    cudaError_t error = array ? warpstep_check_array(array, caller) : cudaSuccess;
    if (error || !array || array->is_level != is_mipmapped) return error;
    error = warpstep_call((Request){.call = CALL_FREE, .address = array->address}, caller).error;
    for (unsigned i = 0; i < array->levels && !error; i++) array[i].mark = 0;
    return error;
}

cudaError_t cudaFreeArray(cudaArray_t array) { return free_array(array, false, HERE); }

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
    return free_array((cudaArray_t)array, true, HERE);
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
    cudaError_t error = warpstep_check_array(array, HERE);
    if (format && !error) (void)GIVE(format, array->format, HERE);
    if (extent && !error) (void)GIVE(extent, array->extent, HERE);
    return flags && !error ? GIVE(flags, array->flags, HERE) : error;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
    REQUIRE_RESULT(format, HERE);
    cudaError_t error = warpstep_check_array(array, HERE);
    return error ? error : GIVE(format, array->format, HERE);
}

// ---- Copies

static bool fits(size_t start, size_t count, size_t size) {
    return start <= size && count <= size - start;
}

// `start.x` and `extent.width` count bytes.
static cudaError_t point_at(const struct cudaArray *array, cudaPos start, cudaExtent extent,
                            cudaPitchedPtr *pointer, Caller caller) {
    cudaError_t error = warpstep_check_array(array, caller);
    if (error) return error;
    size_t height = LARGER(array->extent.height, 1);
    REQUIRE(fits(start.x, extent.width, row_bytes(array)) && fits(start.y, extent.height, height) &&
                fits(start.z, extent.depth, LARGER(array->extent.depth, 1)),
            caller, cudaErrorInvalidValue, "the copy goes past the edge of the array");
    *pointer = (cudaPitchedPtr){(void *)array->address, row_bytes(array), row_bytes(array), height};
    return cudaSuccess;
}

static cudaError_t point_at_arrays(cudaMemcpy3DParms *copy, Caller caller) {
    cudaError_t error = cudaSuccess;
    if (copy->srcArray)
        error = point_at(copy->srcArray, copy->srcPos, copy->extent, &copy->srcPtr, caller);
    if (copy->dstArray && !error)
        error = point_at(copy->dstArray, copy->dstPos, copy->extent, &copy->dstPtr, caller);
    copy->srcArray = copy->dstArray = NULL;
    return error;
}

cudaError_t warpstep_resolve_arrays(cudaMemcpy3DParms *copy, Caller caller) {
    const struct cudaArray *array = copy->srcArray ? copy->srcArray : copy->dstArray;
    if (!array) return cudaSuccess;
    REQUIRE(!(copy->srcArray && copy->srcPtr.ptr) && !(copy->dstArray && copy->dstPtr.ptr), caller,
            cudaErrorInvalidValue, "one side of the copy has both an array and a pointer");
    cudaError_t error = warpstep_check_array(array, caller);
    if (error) return error;
    unsigned texel = warpstep_texel_bytes(array->format);
    copy->extent.width *= texel;
    if (copy->srcArray) copy->srcPos.x *= texel;
    if (copy->dstArray) copy->dstPos.x *= texel;
    return point_at_arrays(copy, caller);
}

// One side of a copy of rows: a place in an array, or a pointer and its pitch.
typedef struct {
    const struct cudaArray *array;
    size_t x, y;
    const void *pointer;
    size_t pitch;
} Side2D;

typedef struct {
    cudaMemcpyKind kind;
    Caller caller;
    bool is_asynchronous;
    cudaStream_t stream;
} Way;

static cudaError_t copy_rows(Side2D to, Side2D from, size_t width, size_t height, Way way) {
    REQUIRE(to.array || from.array, way.caller, cudaErrorInvalidValue, "the array is null");
    cudaMemcpy3DParms copy = {(cudaArray_t)from.array,
                              {from.x, from.y, 0},
                              {(void *)from.pointer, from.pitch, width, height},
                              (cudaArray_t)to.array,
                              {to.x, to.y, 0},
                              {(void *)to.pointer, to.pitch, width, height},
                              {width, height, 1},
                              way.kind};
    cudaError_t error = point_at_arrays(&copy, way.caller);
    return error ? error : warpstep_copy_box(&copy, way.stream, way.is_asynchronous, way.caller);
}

#define IN_ARRAY(array, x, y) ((Side2D){array, x, y, NULL, 0})
#define AT(pointer, pitch) ((Side2D){NULL, 0, 0, pointer, pitch})
#define NOW ((Way){kind, HERE, false, NULL})
#define LATER ((Way){kind, HERE, true, stream})

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_rows(IN_ARRAY(to, x, y), AT(from, pitch), width, height, NOW);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
    return copy_rows(IN_ARRAY(to, x, y), AT(from, pitch), width, height, LATER);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_rows(AT(to, pitch), IN_ARRAY(from, x, y), width, height, NOW);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
    return copy_rows(AT(to, pitch), IN_ARRAY(from, x, y), width, height, LATER);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t x, size_t y, size_t width,
                                     size_t height, cudaMemcpyKind kind) {
    return copy_rows(IN_ARRAY(to, to_x, to_y), IN_ARRAY(from, x, y), width, height, NOW);
}

// The older calls count bytes, which run on from one row into the next.
static cudaError_t flatten(Side2D *side, size_t size, struct cudaArray *flat, Caller caller) {
    side->pitch = size;
    if (!side->array) return cudaSuccess;
    cudaError_t error = warpstep_check_array(side->array, caller);
    if (error) return error;
    *flat = *side->array;
    size_t texel = warpstep_texel_bytes(flat->format);
    flat->extent = (cudaExtent){array_bytes(flat) / LARGER(texel, 1), 0, 0};
    *side = IN_ARRAY(flat, side->x + side->y * row_bytes(side->array), 0);
    return cudaSuccess;
}

static cudaError_t copy_run(Side2D to, Side2D from, size_t size, Way way) {
    struct cudaArray flat_to, flat_from;
    cudaError_t error = flatten(&to, size, &flat_to, way.caller);
    if (!error) error = flatten(&from, size, &flat_from, way.caller);
    return error ? error : copy_rows(to, from, size, 1, way);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                              cudaMemcpyKind kind) {
    return copy_run(IN_ARRAY(to, x, y), AT(from, 0), size, NOW);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_run(IN_ARRAY(to, x, y), AT(from, 0), size, LATER);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind) {
    return copy_run(AT(to, 0), IN_ARRAY(from, x, y), size, NOW);
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_run(AT(to, 0), IN_ARRAY(from, x, y), size, LATER);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t x, size_t y, size_t size, cudaMemcpyKind kind) {
    return copy_run(IN_ARRAY(to, to_x, to_y), IN_ARRAY(from, x, y), size, NOW);
}
