// Texture and surface objects. Each is a WarpstepTexture in the device's memory.
#include "sim/include/warpstep/textures.h"
#include "sim/runtime/host/arrays.h"

enum { TEXTURE_ALIGNMENT = 512, PITCH_ALIGNMENT = 32, MAX_LINEAR_TEXELS = 1 << 28 };

// What the program gave, for the calls that ask for it back.
typedef struct Created Created;
struct Created {
    uint64_t handle;
    cudaResourceDesc resource;
    cudaTextureDesc how;
    Created *next;
};

static Created *created;

static cudaError_t describe_format(WarpstepTexture *texture, cudaChannelFormatDesc format,
                                   Caller caller) {
    unsigned bytes = warpstep_texel_bytes(format);
    REQUIRE(bytes, caller, cudaErrorInvalidChannelDescriptor,
            "a texture has 1, 2 or 4 equal channels of 8, 16 or 32 bits");
    texture->channel_bytes = (unsigned)format.x / 8;
    texture->channels = bytes / texture->channel_bytes;
    texture->kind = format.f;
    return cudaSuccess;
}

static cudaError_t describe_array(WarpstepTexture *texture, const struct cudaArray *array,
                                  bool is_mipmapped, Caller caller) {
    cudaError_t error = warpstep_check_array(array, caller);
    if (error) return error;
    texture->texels = array->address;
    texture->row_bytes = array->extent.width * warpstep_texel_bytes(array->format);
    texture->width = (unsigned)array->extent.width;
    texture->height = (unsigned)LARGER(array->extent.height, 1);
    *(array->flags & (cudaArrayLayered | cudaArrayCubemap) ? &texture->layers : &texture->depth) =
        (unsigned)LARGER(array->extent.depth, 1);
    if (is_mipmapped) texture->levels = array->levels;
    return describe_format(texture, array->format, caller);
}

static cudaError_t describe_memory(WarpstepTexture *texture, const cudaResourceDesc *resource,
                                   Caller caller) {
    // Both kinds start with a pointer and a format.
    cudaError_t error = describe_format(texture, resource->res.linear.desc, caller);
    if (error) return error;
    size_t texel = LARGER((size_t)texture->channels * texture->channel_bytes, 1);
    bool is_linear = resource->resType == cudaResourceTypeLinear;
    size_t width =
        is_linear ? resource->res.linear.sizeInBytes / texel : resource->res.pitch2D.width;
    size_t height = is_linear ? 1 : resource->res.pitch2D.height;
    texture->texels = (uintptr_t)resource->res.linear.devPtr;
    texture->row_bytes = is_linear ? width * texel : resource->res.pitch2D.pitchInBytes;
    REQUIRE(is_device_address(texture->texels), caller, cudaErrorInvalidValue,
            "the texture's pointer is not to the device's memory");
    REQUIRE(texture->texels % TEXTURE_ALIGNMENT == 0, caller, cudaErrorInvalidValue,
            "a texture must start at a multiple of 512 bytes");
    REQUIRE(width && height && LARGER(width, height) <= MAX_LINEAR_TEXELS, caller,
            cudaErrorInvalidValue, "the texture is empty, or too large");
    REQUIRE(is_linear ||
                (texture->row_bytes % PITCH_ALIGNMENT == 0 && texture->row_bytes >= width * texel),
            caller, cudaErrorInvalidValue,
            "the pitch must hold a row, and be a multiple of 32 bytes, as cudaMallocPitch's is");
    texture->width = (unsigned)width;
    texture->height = (unsigned)height;
    return cudaSuccess;
}

static cudaError_t describe(WarpstepTexture *texture, const cudaResourceDesc *resource,
                            Caller caller) {
    REQUIRE(resource && resource->resType <= cudaResourceTypePitch2D, caller, cudaErrorInvalidValue,
            "the resource's type is unknown");
    *texture = (WarpstepTexture){.depth = 1, .layers = 1, .levels = 1};
    if (resource->resType >= cudaResourceTypeLinear)
        return describe_memory(texture, resource, caller);
    return describe_array(texture, resource->res.array.array,
                          resource->resType == cudaResourceTypeMipmappedArray, caller);
}

static cudaError_t create(unsigned long long *handle, const WarpstepTexture *texture,
                          const cudaResourceDesc *resource, const cudaTextureDesc *how,
                          Caller caller) {
    Created *record = malloc(sizeof *record);
    REQUIRE(record, caller, cudaErrorMemoryAllocation, "the host has no memory left");
    warpstep_lock();
    memcpy(warpstep_link.mailbox->window, texture, sizeof *texture);
    Answer answer = warpstep_call(
        (Request){.call = CALL_ALLOCATE_FOR, .size = sizeof *texture, .role = ROLE_TEXTURE},
        caller);
    *record = (Created){answer.address, *resource, *how, created};
    if (answer.error)
        free(record);
    else
        created = record;
    warpstep_unlock();
    return answer.error ? answer.error : GIVE(handle, answer.address, caller);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *handle, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *how, const cudaResourceViewDesc *view) {
    REQUIRE_RESULT(handle, HERE);
    REQUIRE(how, HERE, cudaErrorInvalidValue, "the texture's description is null");
    WarpstepTexture texture = {0};
    cudaError_t error = describe(&texture, resource, HERE);
    if (error) return error;
    bool is_float = texture.kind == cudaChannelFormatKindFloat;
    bool normalises = how->readMode == cudaReadModeNormalizedFloat;
    REQUIRE(!view && !how->seamlessCubemap &&
                !(how->sRGB && normalises && texture.channel_bytes == 1),
            HERE, cudaErrorNotSupported,
            "resource views, sRGB and seamless cubemaps are not supported");
    REQUIRE(!normalises || texture.channel_bytes < 4, HERE, cudaErrorInvalidNormSetting,
            "cudaReadModeNormalizedFloat is for integers of 8 or 16 bits");
    texture.how = *how;
    if (resource->resType == cudaResourceTypeLinear)
        texture.how = (cudaTextureDesc){.readMode = how->readMode};
    REQUIRE(texture.how.filterMode == cudaFilterModePoint || is_float || normalises, HERE,
            cudaErrorInvalidFilterSetting,
            "integers can be filtered only with cudaReadModeNormalizedFloat");
    return create(handle, &texture, resource, how, HERE);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *handle, const cudaResourceDesc *resource) {
    REQUIRE_RESULT(handle, HERE);
    WarpstepTexture surface;
    cudaError_t error = describe(&surface, resource, HERE);
    if (error) return error;
    REQUIRE(resource->resType == cudaResourceTypeArray, HERE, cudaErrorInvalidValue,
            "a surface must be made from an array");
    return create(handle, &surface, resource, &surface.how, HERE);
}

// The link that leads to the handle's record, or the one at the end of the list.
static Created **find_created(uint64_t handle) {
    Created **link = &created;
    while (*link && (*link)->handle != handle) link = &(*link)->next;
    return link;
}

static cudaError_t look_up(uint64_t handle, Created *result, bool forgets, Caller caller) {
    warpstep_lock();
    Created **link = find_created(handle), *record = *link;
    bool exists = record;
    if (record) *result = *record;
    if (record && forgets) {
        *link = record->next;
        free(record);
    }
    warpstep_unlock();
    REQUIRE(exists, caller, cudaErrorInvalidValue,
            "the object was never created, or has been destroyed");
    return cudaSuccess;
}

static cudaError_t destroy(uint64_t handle, Caller caller) {
    Created record;
    cudaError_t error = handle ? look_up(handle, &record, true, caller) : cudaSuccess;
    if (error || !handle) return error;
    return warpstep_call((Request){.call = CALL_DESTROY_TEXTURE, .address = handle}, caller).error;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) { return destroy(handle, HERE); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) { return destroy(handle, HERE); }

static cudaError_t give_resource(cudaResourceDesc *resource, uint64_t handle, Caller caller) {
    REQUIRE_RESULT(resource, caller);
    Created record = {0};
    cudaError_t error = look_up(handle, &record, false, caller);
    return error ? error : GIVE(resource, record.resource, caller);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaTextureObject_t handle) {
    return give_resource(resource, handle, HERE);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaSurfaceObject_t handle) {
    return give_resource(resource, handle, HERE);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *how, cudaTextureObject_t handle) {
    REQUIRE_RESULT(how, HERE);
    Created record = {0};
    cudaError_t error = look_up(handle, &record, false, HERE);
    return error ? error : GIVE(how, record.how, HERE);
}
