// The one device: what it says about itself, and settings that it remembers but does not need.
#include "sim/runtime/host/host.h"

#include <limits.h>

#define REQUIRE_DEVICE(device)                                                                     \
    REQUIRE((device) == 0, HERE, cudaErrorInvalidDevice, "the only device is number 0")

enum { STACK_GRANULE = 16 };

static unsigned device_flags;
static cudaFuncCache cache_preference;
static size_t limits[] = {
    [cudaLimitStackSize] = 1024,           [cudaLimitPrintfFifoSize] = 8448 << 10,
    [cudaLimitMallocHeapSize] = 8 << 20,   [cudaLimitDevRuntimePendingLaunchCount] = 2048,
    [cudaLimitMaxL2FetchGranularity] = 64, [cudaLimitPersistingL2CacheSize] = 0,
};

// An H100's limits, with fewer multiprocessors and less memory.
static cudaDeviceProp describe_device(void) {
    const Mailbox *mailbox = warpstep_link.mailbox;
    return (cudaDeviceProp){
        .name = "warpstep simulator",
        .gcnArchName = "warpstep",
        .major = 9,
        .totalGlobalMem = mailbox->max_memory,
        .totalConstMem = 64 << 10,
        .memPitch = INT_MAX,
        .textureAlignment = 512,
        .texturePitchAlignment = 32,
        .maxTexture1D = 131072,
        .maxTexture2D = {131072, 65536},
        .maxTexture3D = {16384, 16384, 16384},
        .maxTexture1DLayered = {32768, 2048},
        .maxTexture2DLayered = {32768, 32768, 2048},
        .clusterLaunch = 1,
        .surfaceAlignment = 512,
        .sharedMemPerBlock = DEFAULT_BLOCK_SHARED,
        .sharedMemPerBlockOptin = MAX_BLOCK_SHARED,
        .reservedSharedMemPerBlock = RESERVED_BLOCK_SHARED,
        .sharedMemPerMultiprocessor = MULTIPROCESSOR_SHARED,
        .maxSharedMemoryPerMultiProcessor = MULTIPROCESSOR_SHARED,
        .warpSize = (int)mailbox->warp_size,
        .maxThreadsPerBlock = MAX_BLOCK_THREADS,
        .maxThreadsDim = {MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH},
        .maxGridSize = {INT_MAX, MAX_GRID_HEIGHT, MAX_GRID_HEIGHT},
        .multiProcessorCount = MULTIPROCESSORS,
        .maxThreadsPerMultiProcessor = THREADS_PER_MULTIPROCESSOR,
        .maxBlocksPerMultiProcessor = BLOCKS_PER_MULTIPROCESSOR,
        .regsPerBlock = REGISTERS_PER_MULTIPROCESSOR,
        .regsPerMultiprocessor = REGISTERS_PER_MULTIPROCESSOR,
        .clockRate = CARD_KILOHERTZ,
        .memoryClockRate = CARD_MEMORY_KILOHERTZ,
        .memoryBusWidth = CARD_MEMORY_BUS_BITS,
        .singleToDoublePrecisionPerfRatio = 2,
        .l2CacheSize = CARD_L2_BYTES,
        .persistingL2CacheMaxSize = 32000 << 10,
        .globalL1CacheSupported = 1,
        .localL1CacheSupported = 1,
        .deviceOverlap = 1,
        .asyncEngineCount = 3,
        .concurrentKernels = 1,
        .streamPrioritiesSupported = 1,
        .cooperativeLaunch = 1,
        .computePreemptionSupported = 1,
        .canMapHostMemory = 1,
        .unifiedAddressing = 1,
        .hostRegisterSupported = 1,
        .canUseHostPointerForRegisteredMem = 1,
        .memoryPoolsSupported = 1,
        .managedMemory = 1,
        .concurrentManagedAccess = 1,
    };
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    REQUIRE_RESULT(properties, HERE);
    REQUIRE_DEVICE(device);
    return GIVE(properties, describe_device(), HERE);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    REQUIRE_RESULT(value, HERE);
    REQUIRE_DEVICE(device);
    cudaDeviceProp properties = describe_device();
    const struct {
        cudaDeviceAttr attribute;
        int value;
    } known[] = {
#define X(name, number, field) {number, (int)properties.field},
        WARPSTEP_DEVICE_ATTRIBUTES(X)
#undef X
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].attribute == attribute) return GIVE(value, known[i].value, HERE);
    return warpstep_refuse(cudaErrorInvalidValue, "the attribute is unknown", HERE);
}

static cudaError_t give_number(int *result, int number, Caller caller) {
    REQUIRE_RESULT(result, caller);
    return GIVE(result, number, caller);
}

cudaError_t cudaGetDeviceCount(int *count) { return give_number(count, 1, HERE); }
cudaError_t cudaGetDevice(int *device) { return give_number(device, 0, HERE); }
cudaError_t cudaDriverGetVersion(int *version) {
    return give_number(version, CUDART_VERSION, HERE);
}
cudaError_t cudaRuntimeGetVersion(int *version) {
    return give_number(version, CUDART_VERSION, HERE);
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
    (void)wanted;
    return give_number(device, 0, HERE);
}

cudaError_t cudaSetDevice(int device) {
    REQUIRE_DEVICE(device);
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    REQUIRE_DEVICE(device | peer);
    return give_number(can, 0, HERE);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    (void)flags;
    REQUIRE_DEVICE(peer);
    return warpstep_refuse(cudaErrorPeerAccessUnsupported, "a device is not its own peer", HERE);
}

cudaError_t warpstep_check_device(Caller caller) {
    return warpstep_call((Request){.call = CALL_MEMORY_LEFT}, caller).error;
}

cudaError_t __warpstep_invalid_value(const char *call, const char *reason) {
    Caller caller = HERE;
    caller.name = call;
    return warpstep_refuse(cudaErrorInvalidValue, reason, caller);
}

cudaError_t cudaDeviceSynchronize(void) {
    return warpstep_call((Request){.call = CALL_WAIT_FOR_DEVICE}, HERE).error;
}

cudaError_t cudaDeviceReset(void) {
    warpstep_forget_streams();
    return warpstep_call((Request){.call = CALL_RESET}, HERE).error;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    REQUIRE(flags < 2 * cudaDeviceLmemResizeToMax, HERE, cudaErrorInvalidValue,
            "a flag is unknown");
    REQUIRE(__builtin_popcount(flags % cudaDeviceMapHost) <= 1, HERE, cudaErrorInvalidValue,
            "the flags name more than one way to wait");
    device_flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    return give_number((int *)flags, (int)(device_flags | cudaDeviceMapHost), HERE);
}

static cudaError_t check_limit(cudaLimit limit, Caller caller) {
    REQUIRE(limit < COUNT_OF(limits), caller, cudaErrorInvalidValue, "the limit is unknown");
    REQUIRE(limit != cudaLimitDevRuntimeSyncDepth, caller, cudaErrorUnsupportedLimit,
            "this device has no such limit");
    return warpstep_check_device(caller);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    cudaError_t error = check_limit(limit, HERE);
    if (error) return error;
    REQUIRE(limit != cudaLimitStackSize || value < MAX_LOCAL_BYTES, HERE, cudaErrorInvalidValue,
            "a thread's stack must be smaller than 512 KB");
    if (limit == cudaLimitStackSize) {
        // Stacks cannot move under a running kernel.
        error = warpstep_call((Request){.call = CALL_WAIT_FOR_DEVICE}, HERE).error;
        value = round_up(value, STACK_GRANULE);
    }
    REQUIRE(limit != cudaLimitPrintfFifoSize || !warpstep_link.has_printed, HERE,
            cudaErrorInvalidValue, "the buffer's size is fixed once a kernel has printed");
    if (limit == cudaLimitMallocHeapSize)
        error = warpstep_call((Request){.call = CALL_LIMIT_HEAP, .size = value}, HERE).error;
    if (!error) limits[limit] = value;
    return error;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
    REQUIRE_RESULT(value, HERE);
    cudaError_t error = check_limit(limit, HERE);
    return error ? error : GIVE(value, limits[limit], HERE);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    REQUIRE(preference <= cudaFuncCachePreferEqual, HERE, cudaErrorInvalidValue,
            "the preference is unknown");
    cache_preference = preference;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *preference) {
    return give_number((int *)preference, (int)cache_preference, HERE);
}

// Banks are four bytes wide whatever is asked, as on every GPU since Maxwell.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
    (void)banks;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *banks) {
    return give_number((int *)banks, cudaSharedMemBankSizeFourByte, HERE);
}

cudaError_t cudaProfilerStart(void) { return cudaSuccess; }
cudaError_t cudaProfilerStop(void) { return cudaSuccess; }
