// The C++ forms of the host API: typed pointers, variables and kernels by name, other spellings.
#pragma once

// Inlined and without lines of their own, so that the call belongs to the user's line.
#define WARPSTEP_OVERLOAD static WARPSTEP_INLINE

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
WARPSTEP_SWITCH(__warpstep_stream_per_thread);
#endif

template <class T> WARPSTEP_OVERLOAD cudaError_t cudaMalloc(T **pointer, size_t size) {
    return cudaMalloc((void **)pointer, size);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream) {
    return cudaMallocAsync((void **)pointer, size, stream);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaMallocManaged(T **pointer, size_t size,
                                                unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void **)pointer, size, flags);
}
template <class T> WARPSTEP_OVERLOAD cudaError_t cudaMallocHost(T **pointer, size_t size) {
    return cudaMallocHost((void **)pointer, size);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaMallocHost(T **pointer, size_t size, unsigned flags) {
    return cudaHostAlloc((void **)pointer, size, flags);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaHostAlloc(T **pointer, size_t size, unsigned flags) {
    return cudaHostAlloc((void **)pointer, size, flags);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width,
                                              size_t height) {
    return cudaMallocPitch((void **)pointer, pitch, width, height);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaHostGetDevicePointer(T **device_pointer, void *pointer,
                                                       unsigned flags) {
    return cudaHostGetDevicePointer((void **)device_pointer, pointer, flags);
}

// CUDA 13 names a location where earlier versions name a device.
WARPSTEP_OVERLOAD cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size,
                                                   cudaMemLocation location, unsigned flags,
                                                   cudaStream_t stream = 0) {
    if (flags || location.type == cudaMemLocationTypeInvalid)
        return __warpstep_invalid_value("cudaMemPrefetchAsync",
                                        "the flags must be 0, and the location needs a type");
    int device = location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
    return cudaMemPrefetchAsync(pointer, size, device, stream);
}
WARPSTEP_OVERLOAD cudaError_t cudaMemAdvise(const void *pointer, size_t size,
                                            cudaMemoryAdvise advice, cudaMemLocation location) {
    int device = location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
    return cudaMemAdvise(pointer, size, advice, device);
}

// Only the compiler knows how large a local or static array is. It prefers these overloads, and
// gives them the sizes of the objects that the caller names.
#if __has_attribute(pass_dynamic_object_size)
#define WARPSTEP_SIZED(name) const name __attribute__((pass_dynamic_object_size(0)))
#define WARPSTEP_SIZE_OF(pointer) __builtin_dynamic_object_size(pointer, 0)
WARPSTEP_OVERLOAD cudaError_t cudaMemcpy(void *WARPSTEP_SIZED(to), const void *WARPSTEP_SIZED(from),
                                         size_t size, cudaMemcpyKind kind) {
    __warpstep_object_sizes(WARPSTEP_SIZE_OF(to), WARPSTEP_SIZE_OF(from));
    return (&cudaMemcpy)(to, from, size, kind);
}
WARPSTEP_OVERLOAD cudaError_t cudaMemcpyAsync(void *WARPSTEP_SIZED(to),
                                              const void *WARPSTEP_SIZED(from), size_t size,
                                              cudaMemcpyKind kind, cudaStream_t stream = 0) {
    __warpstep_object_sizes(WARPSTEP_SIZE_OF(to), WARPSTEP_SIZE_OF(from));
    return (&cudaMemcpyAsync)(to, from, size, kind, stream);
}
WARPSTEP_OVERLOAD cudaError_t cudaMemcpy2D(void *WARPSTEP_SIZED(to), size_t to_pitch,
                                           const void *WARPSTEP_SIZED(from), size_t from_pitch,
                                           size_t width, size_t height, cudaMemcpyKind kind) {
    __warpstep_object_sizes(WARPSTEP_SIZE_OF(to), WARPSTEP_SIZE_OF(from));
    return (&cudaMemcpy2D)(to, to_pitch, from, from_pitch, width, height, kind);
}
#else
#define WARPSTEP_SIZED(name) name
#define WARPSTEP_SIZE_OF(pointer) ((size_t)-1)
#endif

template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *WARPSTEP_SIZED(from),
                                                 size_t size, size_t offset = 0,
                                                 cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    __warpstep_object_sizes((size_t)-1, WARPSTEP_SIZE_OF(from));
    return cudaMemcpyToSymbol((const void *)&symbol, from, size, offset, kind);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaMemcpyFromSymbol(void *WARPSTEP_SIZED(to), const T &symbol,
                                                   size_t size, size_t offset = 0,
                                                   cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    __warpstep_object_sizes(WARPSTEP_SIZE_OF(to), (size_t)-1);
    return cudaMemcpyFromSymbol(to, (const void *)&symbol, size, offset, kind);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from,
                                                      size_t size, size_t offset = 0,
                                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                      cudaStream_t stream = 0) {
    return cudaMemcpyToSymbolAsync((const void *)&symbol, from, size, offset, kind, stream);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t
cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                          cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, size, offset, kind, stream);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol) {
    return cudaGetSymbolAddress(pointer, (const void *)&symbol);
}
template <class T> WARPSTEP_OVERLOAD cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol) {
    return cudaGetSymbolSize(size, (const void *)&symbol);
}

template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                               size_t shared = 0, cudaStream_t stream = 0) {
    return cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared, stream);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block,
                                                          void **arguments, size_t shared = 0,
                                                          cudaStream_t stream = 0) {
    return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared,
                                       stream);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute,
                                                   int value) {
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache preference) {
    return cudaFuncSetCacheConfig((const void *)kernel, preference);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T *kernel,
                                                                            int block_size,
                                                                            size_t shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, block_size,
                                                         shared);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, T *kernel, int block_size, size_t shared, unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, block_size,
                                                         shared);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size,
                                                                 T *kernel, size_t shared = 0,
                                                                 int largest_block = 0) {
    return cudaOccupancyMaxPotentialBlockSize(grid_size, block_size, (const void *)kernel, shared,
                                              largest_block);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(
    int *grid_size, int *block_size, T *kernel, size_t shared = 0, int largest_block = 0,
    unsigned = 0) {
    return cudaOccupancyMaxPotentialBlockSize(grid_size, block_size, kernel, shared, largest_block);
}
template <class T, class Function>
WARPSTEP_OVERLOAD cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int *grid_size, int *block_size, T *kernel, Function shared_size, int largest_block = 0) {
    auto call = [](void *function, int threads) -> size_t {
        return (*(Function *)function)(threads);
    };
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        grid_size, block_size, (const void *)kernel, call, &shared_size, largest_block);
}
template <class T, class Function>
WARPSTEP_OVERLOAD cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int *grid_size, int *block_size, T *kernel, Function shared_size, int largest_block = 0,
    unsigned = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid_size, block_size, kernel,
                                                          shared_size, largest_block);
}

template <class... Parameters>
WARPSTEP_OVERLOAD cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                                                 void (*kernel)(Parameters...),
                                                 __warpstep::same<Parameters>... arguments) {
    void *addresses[] = {(void *)&arguments..., nullptr};
    return cudaLaunchKernelExC(config, (const void *)kernel, addresses);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t
cudaOccupancyMaxPotentialClusterSize(int *size, T *kernel, const cudaLaunchConfig_t *config) {
    return cudaOccupancyMaxPotentialClusterSize(size, (const void *)kernel, config);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaOccupancyMaxActiveClusters(int *count, T *kernel,
                                                             const cudaLaunchConfig_t *config) {
    return cudaOccupancyMaxActiveClusters(count, (const void *)kernel, config);
}

WARPSTEP_OVERLOAD cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}
WARPSTEP_OVERLOAD cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream = 0,
                                                       unsigned flags = 0) {
    if (flags > cudaEventRecordExternal)
        return __warpstep_invalid_value("cudaEventRecordWithFlags", "a flag is unknown");
    return cudaEventRecord(event, stream);
}
// With one device, both peers must be that one.
WARPSTEP_OVERLOAD cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from,
                                             int from_device, size_t size) {
    cudaError_t error = cudaSetDevice(to_device | from_device);
    return error ? error : cudaMemcpy(to, from, size, cudaMemcpyDeviceToDevice);
}
WARPSTEP_OVERLOAD cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from,
                                                  int from_device, size_t size,
                                                  cudaStream_t stream = 0) {
    cudaError_t error = cudaSetDevice(to_device | from_device);
    return error ? error : cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, stream);
}
template <class T>
WARPSTEP_OVERLOAD cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig) {
    return cudaFuncSetCacheConfig((const void *)kernel, cudaFuncCachePreferNone);
}
WARPSTEP_OVERLOAD cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
WARPSTEP_OVERLOAD cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

WARPSTEP_OVERLOAD cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
    return {width, height, depth};
}
WARPSTEP_OVERLOAD cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
WARPSTEP_OVERLOAD cudaPitchedPtr make_cudaPitchedPtr(void *pointer, size_t pitch, size_t width,
                                                     size_t height) {
    return {pointer, pitch, width, height};
}
