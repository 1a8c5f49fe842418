// Checks a launch against the device's limits, and queues it.
#include "sim/runtime/runtime.h"
#include "sim/vm/cluster.h"

#include <inttypes.h>

static uint32_t most_threads(const Kernel *kernel) {
    return kernel->max_threads ? SMALLER(kernel->max_threads, MAX_BLOCK_THREADS)
                               : MAX_BLOCK_THREADS;
}

static uint32_t constant_bytes(const Module *module) {
    uint64_t total = 0;
    for (const StaticObject *object = module->objects; object != END_OF(module->objects); object++)
        if (object->space == SPACE_CONSTANT && object->name) total += object->size;
    return (uint32_t)total;
}

static bool is_over(void *session) { return must_end(session); }

bool lower_for_launch(Session *session, const Kernel *kernel) {
    ModuleLoader *loader = session->options.program->loader;
    if (module_lower(loader, kernel, (StopCheck){is_over, session})) return true;
    if (!session->is_cut_short) {
        session->outcome.end = SESSION_REFUSED;
        session->outcome.refusal = module_refusal(loader, kernel);
        session->is_cut_short = true;
    }
    return false;
}

void lower_ahead(Session *session) {
    module_lower_if_small(session->options.program->loader, (StopCheck){is_over, session});
}

cudaError_t serve_find_kernel(Session *session, Answer *answer) {
    const Module *module = session->machine->module;
    char *symbol = child_text(session);
    const Kernel *kernel = module_find_kernel(module, symbol);
    free(symbol);
    if (!kernel || kernel->argument_bytes > WINDOW_BYTES / 16)
        return cudaErrorInvalidDeviceFunction;
    // A program may ask about a kernel that it never launches, so a refusal waits for the launch.
    module_lower(session->options.program->loader, kernel, (StopCheck){is_over, session});
    KernelFacts *facts = (KernelFacts *)session->child.mailbox->window;
    *facts = (KernelFacts){(uint32_t)(kernel - module->kernels),
                           most_threads(kernel),
                           kernel->static_shared_bytes,
                           kernel->local_bytes,
                           constant_bytes(module),
                           (uint32_t)arrlen(kernel->parameters)};
    for (ptrdiff_t i = 0; i < arrlen(kernel->parameters); i++) {
        facts->parameters[i].offset = kernel->parameters[i].offset;
        facts->parameters[i].size = kernel->parameters[i].size;
    }
    answer->value = sizeof *facts + arrlenu(kernel->parameters) * sizeof facts->parameters[0];
    return cudaSuccess;
}

static const Kernel *requested_kernel(const Session *session) {
    const Kernel *kernels = session->machine->module->kernels;
    uint32_t index = session->request.launch.kernel;
    return index < arrlenu(kernels) ? &kernels[index] : NULL;
}

static uint64_t dynamic_shared_limit(const Kernel *kernel, const LaunchRequest *launch) {
    uint32_t taken = SMALLER(kernel->static_shared_bytes, MAX_BLOCK_SHARED);
    return SMALLER(launch->shared_limit, MAX_BLOCK_SHARED - taken);
}

// A multiprocessor divides its fast memory between shared memory and the L1 cache, in fixed steps.
// It takes the first that meets the kernel's preference and has room for one block.
static uint64_t multiprocessor_shared(int carveout, uint64_t block_bytes) {
    static const uint64_t STEPS_IN_KIB[] = {8, 16, 32, 64, 100, 132, 164, 196};
    uint64_t wanted = LARGER((uint64_t)carveout * MULTIPROCESSOR_SHARED / 100, block_bytes);
    for (size_t i = 0; carveout >= 0 && i < COUNT_OF(STEPS_IN_KIB); i++)
        if (STEPS_IN_KIB[i] << 10 >= wanted) return STEPS_IN_KIB[i] << 10;
    return MULTIPROCESSOR_SHARED;
}

static unsigned blocks_per_multiprocessor(const Session *session, const Kernel *kernel) {
    const LaunchRequest *launch = &session->request.launch;
    uint64_t threads = extent_volume(launch->block);
    if (!threads || threads > most_threads(kernel) ||
        launch->shared_bytes > dynamic_shared_limit(kernel, launch))
        return 0;
    uint64_t shared = round_up(
        kernel->static_shared_bytes + launch->shared_bytes + RESERVED_BLOCK_SHARED, SHARED_GRANULE);
    threads = round_up(threads, session->machine->options.warp_size);
    return (unsigned)SMALLER(resident_block_limit((unsigned)threads) / MULTIPROCESSORS,
                             multiprocessor_shared(launch->carveout, shared) / shared);
}

cudaError_t serve_occupancy(Session *session, Answer *answer) {
    const Kernel *kernel = requested_kernel(session);
    if (!kernel) return cudaErrorInvalidDeviceFunction;
    answer->value = blocks_per_multiprocessor(session, kernel);
    return cudaSuccess;
}

static cudaError_t check_shape(Session *session, const Kernel *kernel) {
    const LaunchRequest *launch = &session->request.launch;
    Extent grid = launch->grid, block = launch->block;
    cudaError_t error =
        session->request.uses_hip ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
    session->cure = "round the number of blocks up, as in (n + threads - 1) / threads, and launch "
                    "nothing if n is 0";
    if (!grid.x || !grid.y || !grid.z) return fail_call(session, error, "the grid has no blocks");
    session->cure = "the launch is <<<blocks, threads>>>: keep a block within the limit, which is "
                    "on x * y * z, and cover the data with more blocks";
    if (!block.x || !block.y || !block.z)
        return fail_call(session, error, "a block has no threads");
    double threads = (double)block.x * block.y * block.z;
    if (threads > most_threads(kernel))
        return fail_call(session, error, "a block of %.0f threads is over the limit of %u%s",
                         threads, most_threads(kernel),
                         threads <= MAX_BLOCK_THREADS ? " in the kernel's __launch_bounds__" : "");
    if (block.z > MAX_BLOCK_DEPTH)
        return fail_call(session, error, "blockDim.z is %u, over the limit of %d", block.z,
                         MAX_BLOCK_DEPTH);
    session->cure = "launch fewer blocks, and let each loop over its share of the data";
    if (grid.x > INT32_MAX)
        return fail_call(session, error, "gridDim.x is %u, over the limit of %d", grid.x,
                         INT32_MAX);
    if (grid.y > MAX_GRID_HEIGHT || grid.z > MAX_GRID_HEIGHT)
        return fail_call(session, error, "gridDim.%c is %u, over the limit of %d",
                         grid.y > grid.z ? 'y' : 'z', LARGER(grid.y, grid.z), MAX_GRID_HEIGHT);
    return cudaSuccess;
}

static Extent cluster_of(const LaunchRequest *launch, const Kernel *kernel) {
    if (launch->cluster.x || launch->cluster.y || launch->cluster.z) return launch->cluster;
    return (Extent){kernel->cluster[0], kernel->cluster[1], kernel->cluster[2]};
}

static cudaError_t check_cluster(Session *session, const Kernel *kernel) {
    const LaunchRequest *launch = &session->request.launch;
    Extent grid = launch->grid, size = cluster_of(launch, kernel);
    if (!size.x && !size.y && !size.z) return cudaSuccess;
    session->cure =
        "the grid counts blocks, not clusters: round it up to whole clusters of at most 8 blocks";
    double blocks = (double)size.x * size.y * size.z;
    int limit = launch->allows_large_clusters ? MAX_CLUSTER_BLOCKS : PORTABLE_CLUSTER_BLOCKS;
    if (!size.x || !size.y || !size.z || blocks > limit)
        return fail_call(session, cudaErrorInvalidClusterSize,
                         "a cluster of %.0f blocks is not within 1 to %d", blocks, limit);
    if (kernel->cluster[0] && memcmp(&size, kernel->cluster, sizeof size) != 0)
        return fail_call(session, cudaErrorInvalidClusterSize,
                         "the cluster's size is not that of the kernel's __cluster_dims__");
    if (grid.x % size.x || grid.y % size.y || grid.z % size.z)
        return fail_call(session, cudaErrorInvalidClusterSize,
                         "the grid is not a whole number of clusters of %u by %u by %u blocks",
                         size.x, size.y, size.z);
    return cudaSuccess;
}

static cudaError_t check_resources(Session *session, const Kernel *kernel) {
    const LaunchRequest *launch = &session->request.launch;
    session->cure = "use a smaller tile; or make it extern __shared__, and raise the limit with "
                    "cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize";
    if (kernel->static_shared_bytes > DEFAULT_BLOCK_SHARED && !session->request.uses_hip)
        return fail_call(session, cudaErrorInvalidValue,
                         "%u bytes of static shared memory are over the limit of %d",
                         kernel->static_shared_bytes, DEFAULT_BLOCK_SHARED);
    if (launch->shared_bytes > dynamic_shared_limit(kernel, launch))
        return fail_call(session, cudaErrorInvalidValue,
                         "%" PRIu64
                         " bytes of dynamic shared memory are over this kernel's limit of %" PRIu64,
                         launch->shared_bytes, dynamic_shared_limit(kernel, launch));
    uint64_t blocks = extent_volume(launch->grid), threads = 0;
    unsigned resident = blocks_per_multiprocessor(session, kernel) * MULTIPROCESSORS;
    session->cure = "ask cudaOccupancyMaxActiveBlocksPerMultiprocessor how many blocks fit, launch "
                    "no more, and let each loop over its share of the data";
    if (launch->is_cooperative && blocks > resident)
        return fail_call(session, cudaErrorCooperativeLaunchTooLarge,
                         "all %" PRIu64 " blocks must be resident at once, and only %u fit", blocks,
                         resident);
    if (__builtin_mul_overflow(blocks, extent_volume(launch->block), &threads))
        threads = UINT64_MAX;
    if (threads <= session->options.max_threads) return cudaSuccess;
    // A GPU would take this launch, so it is reported whether or not the program looks.
    report_host_fault(session,
                      (HostFault){HOST_TOO_MANY_THREADS, session->site, .size = threads,
                                  .limit = session->options.max_threads, .call = kernel->name});
    return cudaErrorLaunchOutOfResources;
}

// A __managed__ variable, or registered memory, has one address in the host and another here.
static void translate_pointers(Session *session, uint8_t *arguments, size_t size) {
    for (size_t offset = 0; offset + sizeof(uint64_t) <= size; offset += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, arguments + offset, sizeof word);
        word = device_address_of(session, word);
        memcpy(arguments + offset, &word, sizeof word);
    }
}

cudaError_t serve_launch(Session *session, Answer *answer) {
    (void)answer;
    const LaunchRequest *launch = &session->request.launch;
    const Kernel *kernel = requested_kernel(session);
    if (!kernel || kernel->argument_bytes > WINDOW_BYTES) return cudaErrorInvalidDeviceFunction;
    session->call_name = kernel->name;
    if (!lower_for_launch(session, kernel)) return cudaErrorInvalidDeviceFunction;
    if (launch->is_unconfigured) {
        report_host_fault(session,
                          (HostFault){HOST_UNCONFIGURED_CALL, session->site, .call = kernel->name});
        return cudaErrorMissingConfiguration;
    }
    uint32_t stream;
    cudaError_t error = find_stream(session, &stream);
    if (!error) error = check_shape(session, kernel);
    if (!error) error = check_cluster(session, kernel);
    if (!error) error = check_resources(session, kernel);
    if (error) return error;

    // Only the parameters are taken, since the gaps between them hold whatever was there before.
    uint8_t *arguments = allocate(kernel->argument_bytes, 1);
    for (ptrdiff_t i = 0; i < arrlen(kernel->parameters); i++) {
        const Parameter *parameter = &kernel->parameters[i];
        memcpy(arguments + parameter->offset, session->child.mailbox->window + parameter->offset,
               parameter->size);
    }
    translate_pointers(session, arguments, kernel->argument_bytes);
    LaunchConfig config = {kernel,
                           launch->grid,
                           launch->block,
                           (uint32_t)launch->shared_bytes,
                           launch->is_cooperative,
                           .arguments = arguments,
                           .cluster = cluster_of(launch, kernel)};
    submit(session, stream, (Work){WORK_LAUNCH, .config = config});
    return cudaSuccess;
}
