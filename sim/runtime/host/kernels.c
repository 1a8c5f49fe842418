// Kernels: the compiler's calls that register and launch them, and their attributes.
#include "sim/runtime/host/libraries.h"
#include "sim/vm/cluster.h"

#include <limits.h>
#include <stdio.h>

// What clang registers for each source file. Where a GPU's code would be, it has been given a line
// of text: the architecture that the file was compiled for, and the suffix of its symbols.
typedef struct {
    int magic, version;
    const char *text;
} FatBinary;

typedef struct HostKernel HostKernel;
struct HostKernel {
    const void *stub; // the host function by which the program names it
    const char *symbol;
    const FatBinary *binary;
    KernelFacts *facts; // fetched when it is first used
    int shared_limit, carveout;
    bool allows_large_clusters;
    dim3 required_cluster;
    HostKernel *next;
};

typedef struct {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
    Caller caller;
    ErrorChannel error_channel;
    bool is_missing;
    dim3 cluster;
} Configuration;

// The arguments of one launch may make another.
enum { MAX_NESTED_LAUNCHES = 16 };
static _Thread_local Configuration configurations[MAX_NESTED_LAUNCHES];
static _Thread_local unsigned configuration_count;
static _Thread_local const Configuration *popped;

static HostKernel *kernels;

void **__cudaRegisterFatBinary(void *binary);
void __cudaRegisterFatBinaryEnd(void **binary);
void __cudaUnregisterFatBinary(void **binary);
void __cudaRegisterFunction(void **binary, const void *stub, const char *symbol);
void __cudaRegisterVar(void **binary, const void *variable, const char *symbol);
unsigned __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, cudaStream_t *stream);

// The simulator has read the device code from the program's file already.
void **__cudaRegisterFatBinary(void *binary) {
    char first = *((const FatBinary *)binary)->text;
    if (first >= '1' && first <= '9') return binary;
    (void)fputs(
        "warpstep: NVIDIA's nvcc compiled a part of this program; build all of it again, as "
        "with: warpstep with make -B\n",
        stderr);
    _Exit(2);
}

void __cudaRegisterFatBinaryEnd(void **binary) { (void)binary; }
void __cudaUnregisterFatBinary(void **binary) { (void)binary; }

static void put_symbol(const char *symbol, const FatBinary *binary) {
    (void)snprintf((char *)warpstep_link.mailbox->window, WINDOW_BYTES, "%s%s", symbol,
                   binary->text + strspn(binary->text, "0123456789"));
}

// The compiler passes more arguments to these two, which say nothing new.
void __cudaRegisterFunction(void **binary, const void *stub, const char *symbol) {
    HostKernel *kernel = malloc(sizeof *kernel);
    if (!kernel) abort();
    *kernel = (HostKernel){stub, symbol, (FatBinary *)binary,
                           .carveout = cudaSharedmemCarveoutDefault, .next = kernels};
    kernels = kernel;
}

void __cudaRegisterVar(void **binary, const void *variable, const char *symbol) {
    warpstep_lock();
    put_symbol(symbol, (FatBinary *)binary);
    // The compiler's own code calls this, and keeps no frames to follow.
    warpstep_exchange(&(Request){.call = CALL_REGISTER_VARIABLE, .address = (uintptr_t)variable},
                      (Caller){.name = __func__});
    warpstep_unlock();
}

static void fetch_facts(HostKernel *kernel, Caller caller) {
    put_symbol(kernel->symbol, kernel->binary);
    Answer answer = warpstep_exchange(&(Request){.call = CALL_FIND_KERNEL}, caller);
    kernel->facts = answer.value ? malloc(answer.value) : NULL;
    if (!kernel->facts) return;
    memcpy(kernel->facts, warpstep_link.mailbox->window, answer.value);
    kernel->shared_limit = DEFAULT_BLOCK_SHARED - (int)kernel->facts->static_shared_bytes;
}

static HostKernel *find_kernel(const void *stub, Caller caller) {
    if (warpstep_link.is_forked) return NULL;
    HostKernel *kernel = kernels;
    while (kernel && kernel->stub != stub) kernel = kernel->next;
    warpstep_lock();
    if (kernel && !kernel->facts) fetch_facts(kernel, caller);
    warpstep_unlock();
    return kernel && kernel->facts ? kernel : NULL;
}

const KernelFacts *warpstep_kernel_facts(const void *stub, Caller caller) {
    return find_kernel(stub, caller)->facts;
}

#define REQUIRE_KERNEL(kernel, caller)                                                             \
    REQUIRE(kernel, caller, cudaErrorInvalidResourceHandle, "the function is not a kernel")

static LaunchRequest describe_launch(const HostKernel *kernel, dim3 grid, dim3 block,
                                     size_t shared) {
    return (LaunchRequest){kernel->facts->index,
                           grid,
                           block,
                           .carveout = kernel->carveout,
                           .shared_bytes = shared,
                           .shared_limit = (uint64_t)LARGER(kernel->shared_limit, 0)};
}

static cudaError_t launch(const void *stub, void **arguments, const Configuration *how,
                          bool is_cooperative) {
    const HostKernel *kernel = find_kernel(stub, how->caller);
    REQUIRE_KERNEL(kernel, how->caller);
    const KernelFacts *facts = kernel->facts;
    REQUIRE(arguments || !facts->parameter_count, how->caller, cudaErrorInvalidValue,
            "the array of arguments is null");
    Request request = {.call = CALL_LAUNCH,
                       .error_channel = how->error_channel,
                       .address = (uintptr_t)stub,
                       .stream = warpstep_stream(how->stream, how->caller),
                       .launch = describe_launch(kernel, how->grid, how->block, how->shared)};
    request.launch.is_cooperative = is_cooperative;
    request.launch.is_unconfigured = how->is_missing;
    request.launch.cluster = how->cluster.x || how->cluster.y || how->cluster.z
                                 ? how->cluster
                                 : kernel->required_cluster;
    request.launch.allows_large_clusters = kernel->allows_large_clusters;
    warpstep_adopt_library_writes();
    warpstep_lock();
    for (uint32_t i = 0; i < facts->parameter_count; i++) {
        memcpy(warpstep_link.mailbox->window + facts->parameters[i].offset, arguments[i],
               facts->parameters[i].size);
        request.size = facts->parameters[i].offset + facts->parameters[i].size;
    }
    cudaError_t error = warpstep_call(request, how->caller).error;
    warpstep_unlock();
    return error;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    configurations[configuration_count++ % MAX_NESTED_LAUNCHES] =
        (Configuration){grid, block, shared, stream, HERE, .error_channel = BY_LAST_ERROR};
    return 0;
}

unsigned __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, cudaStream_t *stream) {
    if (!configuration_count) {
        // The kernel was called through a pointer. The line to blame is that of the stub's caller.
        Caller stub = HERE;
        Caller caller = {"a kernel", (uintptr_t)stub.frame[1], warpstep_outer_frame(stub.frame)};
        configurations[configuration_count++] =
            (Configuration){.caller = caller, .error_channel = BY_LAST_ERROR, .is_missing = true};
    }
    popped = &configurations[--configuration_count % MAX_NESTED_LAUNCHES];
    *grid = popped->grid;
    *block = popped->block;
    *shared = popped->shared;
    *stream = popped->stream;
    return 0;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream) {
    // After <<<...>>> our caller is a stub, whose line is the kernel's and not the launch's.
    Configuration how =
        popped ? *popped
               : (Configuration){grid, block, shared, stream, HERE, .error_channel = BY_RESULT};
    popped = NULL;
    return launch(kernel, arguments, &how, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream) {
    return launch(kernel, arguments,
                  &(Configuration){grid, block, shared, stream, HERE, .error_channel = BY_RESULT},
                  true);
}

// NULL if the launch has none of that kind.
static const cudaLaunchAttributeValue *find_attribute(const cudaLaunchConfig_t *config,
                                                      cudaLaunchAttributeID id) {
    for (unsigned i = config->attrs ? config->numAttrs : 0; i--;)
        if (config->attrs[i].id == id) return &config->attrs[i].val;
    return NULL;
}

static dim3 cluster_in(const cudaLaunchConfig_t *config) {
    const cudaLaunchAttributeValue *size =
        find_attribute(config, cudaLaunchAttributeClusterDimension);
    return size ? (dim3){size->clusterDim.x, size->clusterDim.y, size->clusterDim.z} : (dim3){0};
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments) {
    REQUIRE(config, HERE, cudaErrorInvalidValue, "the configuration is null");
    const cudaLaunchAttributeValue *cooperation =
        find_attribute(config, cudaLaunchAttributeCooperative);
    Configuration how = {config->gridDim,
                         config->blockDim,
                         config->dynamicSmemBytes,
                         config->stream,
                         HERE,
                         .error_channel = BY_RESULT,
                         .cluster = cluster_in(config)};
    return launch(kernel, arguments, &how, cooperation && cooperation->cooperative);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
    REQUIRE_RESULT(attributes, HERE);
    const HostKernel *found = find_kernel(kernel, HERE);
    REQUIRE_KERNEL(found, HERE);
    cudaError_t error = warpstep_check_device(HERE);
    if (error) return error;
    cudaFuncAttributes result = {
        .constSizeBytes = found->facts->constant_bytes,
        .sharedSizeBytes = found->facts->static_shared_bytes,
        .localSizeBytes = found->facts->local_bytes,
        .maxThreadsPerBlock = (int)found->facts->max_threads,
        .numRegs = 32, // as many as never limit occupancy: the simulator has no register file
        .ptxVersion = (int)strtol(found->binary->text, NULL, 10),
        .binaryVersion = 90,
        .maxDynamicSharedSizeBytes = found->shared_limit,
        .preferredShmemCarveout = found->carveout,
    };
    return GIVE(attributes, result, HERE);
}

static cudaError_t set_cluster_attribute(HostKernel *kernel, cudaFuncAttribute attribute,
                                         uint32_t value) {
    if (attribute == cudaFuncAttributeRequiredClusterWidth) kernel->required_cluster.x = value;
    if (attribute == cudaFuncAttributeRequiredClusterHeight) kernel->required_cluster.y = value;
    if (attribute == cudaFuncAttributeRequiredClusterDepth) kernel->required_cluster.z = value;
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
        kernel->allows_large_clusters = value;
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    HostKernel *found = find_kernel(kernel, HERE);
    REQUIRE_KERNEL(found, HERE);
    if (attribute >= cudaFuncAttributeRequiredClusterWidth &&
        attribute <= cudaFuncAttributeClusterSchedulingPolicyPreference)
        return set_cluster_attribute(found, attribute, (uint32_t)value);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
        REQUIRE(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
                HERE, cudaErrorInvalidValue, "the carveout is a percentage, or -1");
        found->carveout = value;
        return cudaSuccess;
    }
    REQUIRE(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize, HERE, cudaErrorInvalidValue,
            "the attribute is unknown");
    REQUIRE(value >= 0 && value <= MAX_BLOCK_SHARED - (int)found->facts->static_shared_bytes, HERE,
            cudaErrorInvalidValue, "a block can have at most 227 KB of shared memory");
    found->shared_limit = value;
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache preference) {
    (void)preference;
    REQUIRE_KERNEL(find_kernel(kernel, HERE), HERE);
    return cudaSuccess;
}

static Answer count_resident_blocks(const HostKernel *kernel, int threads, size_t shared,
                                    Caller caller) {
    dim3 one = {1, 1, 1}, block = {(uint32_t)threads, 1, 1};
    return warpstep_call(
        (Request){.call = CALL_OCCUPANCY, .launch = describe_launch(kernel, one, block, shared)},
        caller);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int block_size, size_t shared) {
    REQUIRE_RESULT(blocks, HERE);
    const HostKernel *found = find_kernel(kernel, HERE);
    REQUIRE_KERNEL(found, HERE);
    REQUIRE(block_size > 0, HERE, cudaErrorInvalidValue, "the block has no threads");
    Answer answer = count_resident_blocks(found, block_size, shared, HERE);
    return answer.error ? answer.error : GIVE(blocks, (int)answer.value, HERE);
}

// How many clusters are resident at once; or with `wants_size`, how many blocks one can have.
static cudaError_t count_clusters(int *result, const void *kernel, const cudaLaunchConfig_t *config,
                                  bool wants_size, Caller caller) {
    REQUIRE_RESULT(result && config, caller);
    const HostKernel *found = find_kernel(kernel, caller);
    REQUIRE_KERNEL(found, caller);
    Answer answer = count_resident_blocks(found, (int)extent_volume(config->blockDim),
                                          config->dynamicSmemBytes, caller);
    uint64_t blocks = answer.value * MULTIPROCESSORS, size = extent_volume(cluster_in(config));
    uint64_t largest = SMALLER(blocks, found->allows_large_clusters ? MAX_CLUSTER_BLOCKS
                                                                    : PORTABLE_CLUSTER_BLOCKS);
    if (answer.error) return answer.error;
    return GIVE(result, (int)(wants_size ? largest : blocks / LARGER(size ? size : largest, 1)),
                caller);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, const void *kernel,
                                                 const cudaLaunchConfig_t *config) {
    return count_clusters(size, kernel, config, true, HERE);
}

cudaError_t cudaOccupancyMaxActiveClusters(int *count, const void *kernel,
                                           const cudaLaunchConfig_t *config) {
    return count_clusters(count, kernel, config, false, HERE);
}

// A stream's attributes, like a launch's others, are hints about speed.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue *value) {
    (void)attribute;
    REQUIRE(value, HERE, cudaErrorInvalidValue, "the value is null");
    return warpstep_call(
               (Request){.call = CALL_DESCRIBE_STREAM, .stream = warpstep_stream(stream, HERE)},
               HERE)
        .error;
}

cudaError_t cudaCtxResetPersistingL2Cache(void) { return warpstep_check_device(HERE); }

typedef struct {
    const void *kernel;
    int largest_block;
    WarpstepSharedSize shared_size;
    void *context;
} BlockSearch;

// The largest block among those that keep the most threads resident.
static cudaError_t find_best_block(int *grid_size, int *block_size, BlockSearch search,
                                   Caller caller) {
    REQUIRE_RESULT(grid_size && block_size, caller);
    const HostKernel *found = find_kernel(search.kernel, caller);
    REQUIRE_KERNEL(found, caller);
    int warp = (int)warpstep_link.mailbox->warp_size, best_threads = 0, best_blocks = 0;
    int limit = SMALLER((int)found->facts->max_threads,
                        search.largest_block > 0 ? search.largest_block : INT_MAX);
    for (int threads = limit; threads > 0; threads = (threads - 1) / warp * warp) {
        size_t shared = search.shared_size(search.context, threads);
        Answer answer = count_resident_blocks(found, threads, shared, caller);
        if (answer.error) return answer.error;
        if ((int)answer.value * threads <= best_blocks * best_threads) continue;
        best_blocks = (int)answer.value;
        best_threads = threads;
    }
    (void)GIVE(grid_size, best_blocks * MULTIPROCESSORS, caller);
    return GIVE(block_size, best_threads, caller);
}

static size_t fixed_shared_size(void *size, int threads) {
    (void)threads;
    return *(size_t *)size;
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, const void *kernel,
                                               size_t shared, int largest_block) {
    return find_best_block(grid_size, block_size,
                           (BlockSearch){kernel, largest_block, fixed_shared_size, &shared}, HERE);
}

cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid_size, int *block_size,
                                                           const void *kernel,
                                                           WarpstepSharedSize shared_size,
                                                           void *context, int largest_block) {
    return find_best_block(grid_size, block_size,
                           (BlockSearch){kernel, largest_block, shared_size, context}, HERE);
}
