// Memory that is allocated and freed in a stream's order, or by a graph's nodes. A pool only keeps
// count: each allocation is an object of its own, so that no mistake is hidden by reuse.
//
// Allocating and freeing both count as writing the memory, so any use that is not ordered between
// the two is a race. A graph's allocation keeps its address and its object from launch to launch.
#include "sim/runtime/host/graph.h"

#include <search.h>

enum { ATTRIBUTE_COUNT = cudaMemPoolAttrUsedMemHigh + 1 };
// A GPU's pools grow in steps of this size.
enum { RESERVE_STEP = 32 << 20 };
// Outside graphs only this much of an allocation is written, so that a large one costs no more.
enum { MOST_WRITTEN = 1 << 20 };

typedef struct CUmemPoolHandle_st {
    uint64_t attributes[ATTRIBUTE_COUNT];
} Pool;

typedef struct {
    uint64_t address, size;
    Pool *pool;
    unsigned nodes; // that name it
    bool is_in_use;
} Allocation;

static const Pool NEW_POOL = {{0, true, true, true}};
static Pool *default_pool, *current_pool, graph_pool;
static void *allocations;

static int compare_allocations(const void *a, const void *b) {
    uint64_t first = ((const Allocation *)a)->address, second = ((const Allocation *)b)->address;
    return (first > second) - (first < second);
}

static Allocation *find_allocation(const void *pointer) {
    warpstep_lock();
    Allocation **found =
        tfind(&(Allocation){.address = (uintptr_t)pointer}, &allocations, compare_allocations);
    Allocation *allocation = found ? *found : NULL;
    warpstep_unlock();
    return allocation;
}

static Allocation *add_allocation(uint64_t address, uint64_t size, Pool *pool) {
    Allocation *allocation = malloc(sizeof *allocation);
    if (!allocation) abort();
    *allocation = (Allocation){address, size, .pool = pool};
    warpstep_lock();
    if (!tsearch(allocation, &allocations, compare_allocations)) abort();
    warpstep_unlock();
    return allocation;
}

static void forget_allocation(Allocation *allocation) {
    warpstep_lock();
    tdelete(allocation, &allocations, compare_allocations);
    warpstep_unlock();
    free(allocation);
}

static void raise_to(uint64_t *value, uint64_t least) { *value = LARGER(*value, least); }

static void set_in_use(Allocation *allocation, bool is_in_use) {
    if (allocation->is_in_use == is_in_use) return;
    allocation->is_in_use = is_in_use;
    if (allocation->pool != &graph_pool && !warpstep_is_handle(HANDLE_POOL, allocation->pool))
        return;
    warpstep_lock();
    uint64_t *counts = allocation->pool->attributes, *used = &counts[cudaMemPoolAttrUsedMemCurrent];
    *used += is_in_use ? allocation->size : -allocation->size;
    raise_to(&counts[cudaMemPoolAttrUsedMemHigh], *used);
    raise_to(&counts[cudaMemPoolAttrReservedMemCurrent], round_up(*used, RESERVE_STEP));
    raise_to(&counts[cudaMemPoolAttrReservedMemHigh], round_up(*used, RESERVE_STEP));
    warpstep_unlock();
}

static Routine discarding(const Allocation *allocation) {
    Routine routine = {ROUTINE_DISCARD, .batches = 1};
    uint64_t size = allocation->pool == &graph_pool ? allocation->size
                                                    : SMALLER(allocation->size, MOST_WRITTEN);
    routine.operands[ROLE_D] =
        warpstep_vector("memory", (void *)allocation->address, CUDA_R_8U, size, 1);
    return routine;
}

static Answer allocate_pooled(size_t size, Caller caller) {
    return warpstep_call(
        (Request){.call = CALL_ALLOCATE, .size = size, .space = SPACE_GLOBAL | ALLOCATE_POOLED},
        caller);
}

// ---- Graphs' allocations ----

static void *pointer_of(const Task *task) {
    const cudaGraphNodeParams *parameters = &task->parameters;
    return parameters->type == cudaGraphNodeTypeMemAlloc  ? parameters->alloc.dptr
           : parameters->type == cudaGraphNodeTypeMemFree ? parameters->free.dptr
                                                          : NULL;
}

// Its work may not have ended, so it goes in the default stream's order.
static void release_if_unused(Allocation *allocation) {
    if (allocation->nodes || allocation->is_in_use) return;
    warpstep_exchange(&(Request){.call = CALL_FREE_LATER,
                                 .address = allocation->address,
                                 .stream = DEFAULT_STREAM},
                      (Caller){.name = "cudaGraphDestroy"});
    forget_allocation(allocation);
}

void warpstep_count_memory_node(const Task *task, int change) {
    Allocation *allocation = pointer_of(task) ? find_allocation(pointer_of(task)) : NULL;
    if (!allocation) return;
    allocation->nodes += change;
    release_if_unused(allocation);
}

cudaError_t warpstep_memory_task(Task *task, Caller caller) {
    cudaGraphNodeParams parameters = task->parameters;
    Allocation *allocation;
    if (parameters.type == cudaGraphNodeTypeMemAlloc) {
        REQUIRE(parameters.alloc.bytesize, caller, cudaErrorInvalidValue, "the size is 0");
        Answer answer = allocate_pooled(parameters.alloc.bytesize, caller);
        if (answer.error) return answer.error;
        parameters.alloc.dptr = (void *)answer.address;
        allocation = add_allocation(answer.address, parameters.alloc.bytesize, &graph_pool);
    } else {
        allocation = find_allocation(parameters.free.dptr);
    }
    REQUIRE(allocation && allocation->pool == &graph_pool, caller, cudaErrorInvalidValue,
            "a graph can only free what a graph has allocated");
    Routine routine = discarding(allocation);
    warpstep_lock();
    memcpy(warpstep_link.mailbox->window, &routine, sizeof routine);
    cudaError_t error = warpstep_keep_request(
        task, &(Request){.call = CALL_ROUTINE, .size = sizeof routine}, caller);
    warpstep_unlock();
    task->parameters = parameters;
    allocation->nodes += !error;
    return error;
}

cudaError_t warpstep_run_memory_node(const Task *task, bool frees_first, Caller caller) {
    Allocation *allocation = find_allocation(pointer_of(task));
    bool allocates = task->parameters.type == cudaGraphNodeTypeMemAlloc;
    REQUIRE(allocation && (allocation->is_in_use != allocates || (allocates && frees_first)),
            caller, cudaErrorInvalidValue,
            allocates ? "what the graph allocated in its last launch has not been freed"
                      : "the graph frees memory that is not allocated");
    set_in_use(allocation, allocates);
    return cudaSuccess;
}

static cudaError_t capture_memory_node(Task *task, cudaStream_t stream, Caller caller) {
    warpstep_lock();
    cudaError_t error = warpstep_memory_task(task, caller);
    if (!error) warpstep_capture_task(warpstep_stream(stream, caller), *task);
    warpstep_unlock();
    return error;
}

// ---- Allocating and freeing ----

static Pool *new_pool(void) {
    Pool *pool = warpstep_new_handle(HANDLE_POOL, sizeof *pool);
    *pool = NEW_POOL;
    return pool;
}

static Pool *pool_of_device(bool wants_default) {
    warpstep_lock();
    if (!default_pool) default_pool = new_pool();
    warpstep_unlock();
    return wants_default || !current_pool ? default_pool : current_pool;
}

static cudaError_t allocate_from(Pool *pool, void **pointer, size_t size, cudaStream_t stream,
                                 Caller caller) {
    REQUIRE_RESULT(pointer, caller);
    REQUIRE_LIVE(HANDLE_POOL, pool, "pool", caller);
    if (size && warpstep_is_capturing(stream, caller)) {
        Task task = {.parameters = {cudaGraphNodeTypeMemAlloc, .alloc = {.bytesize = size}}};
        cudaError_t error = capture_memory_node(&task, stream, caller);
        return error ? error : GIVE(pointer, task.parameters.alloc.dptr, caller);
    }
    Answer answer = warpstep_call(
        (Request){.call = CALL_DESCRIBE_STREAM, .stream = warpstep_stream(stream, caller)}, caller);
    if (answer.error) return answer.error;
    answer = allocate_pooled(size, caller);
    (void)GIVE(pointer, (void *)answer.address, caller);
    if (!answer.address) return answer.error;
    Allocation *allocation = add_allocation(answer.address, size, pool);
    set_in_use(allocation, true);
    Routine routine = discarding(allocation);
    return warpstep_run_routine(&routine, stream, caller).error;
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream) {
    return allocate_from(pool_of_device(false), pointer, size, stream, HERE);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    return allocate_from(pool, pointer, size, stream, HERE);
}

bool warpstep_return_to_pool(const void *pointer) {
    Allocation *allocation = find_allocation(pointer);
    if (!allocation) return false;
    set_in_use(allocation, false);
    if (allocation->nodes) return true;
    forget_allocation(allocation);
    return false;
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    if (pointer && warpstep_is_capturing(stream, HERE))
        return capture_memory_node(
            &(Task){.parameters = {cudaGraphNodeTypeMemFree, .free = {pointer}}}, stream, HERE);
    const Allocation *allocation = find_allocation(pointer);
    if (allocation) {
        Routine routine = discarding(allocation);
        cudaError_t error = warpstep_run_routine(&routine, stream, HERE).error;
        if (error || warpstep_return_to_pool(pointer)) return error;
    }
    return warpstep_call((Request){.call = CALL_FREE_LATER,
                                   .address = (uintptr_t)pointer,
                                   .space = SPACE_GLOBAL,
                                   .stream = warpstep_stream(stream, HERE)},
                         HERE)
        .error;
}

// ---- Pools ----

#define REQUIRE_DEVICE(device, caller)                                                             \
    REQUIRE(!(device), caller, cudaErrorInvalidDevice, "the only device is number 0")

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
    REQUIRE_RESULT(pool, HERE);
    REQUIRE(properties && properties->allocType == cudaMemAllocationTypePinned &&
                properties->location.type == cudaMemLocationTypeDevice && !properties->location.id,
            HERE, cudaErrorInvalidValue,
            "allocType must be cudaMemAllocationTypePinned, and the location device 0");
    return GIVE(pool, new_pool(), HERE);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    REQUIRE_LIVE(HANDLE_POOL, pool, "pool", HERE);
    REQUIRE(pool != default_pool, HERE, cudaErrorInvalidValue,
            "the default pool cannot be destroyed");
    if (pool == current_pool) current_pool = NULL;
    warpstep_free_handle(HANDLE_POOL, pool);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    REQUIRE_RESULT(pool, HERE);
    REQUIRE_DEVICE(device, HERE);
    return GIVE(pool, pool_of_device(true), HERE);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
    REQUIRE_RESULT(pool, HERE);
    REQUIRE_DEVICE(device, HERE);
    return GIVE(pool, pool_of_device(false), HERE);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    REQUIRE_DEVICE(device, HERE);
    REQUIRE_LIVE(HANDLE_POOL, pool, "pool", HERE);
    current_pool = pool;
    return cudaSuccess;
}

static cudaError_t check_attribute(const Pool *pool, cudaMemPoolAttr attribute, const void *value,
                                   Caller caller) {
    REQUIRE_LIVE(HANDLE_POOL, pool, "pool", caller);
    REQUIRE(value && attribute && (int)attribute < ATTRIBUTE_COUNT, caller, cudaErrorInvalidValue,
            "the attribute is unknown, or its value is a null pointer");
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    cudaError_t error = check_attribute(pool, attribute, value, HERE);
    if (error) return error;
    return attribute < cudaMemPoolAttrReleaseThreshold
               ? GIVE((int *)value, (int)pool->attributes[attribute], HERE)
               : GIVE((uint64_t *)value, pool->attributes[attribute], HERE);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    cudaError_t error = check_attribute(pool, attribute, value, HERE);
    if (error) return error;
    uint64_t number =
        attribute < cudaMemPoolAttrReleaseThreshold ? *(int *)value != 0 : *(uint64_t *)value;
    bool is_peak =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    REQUIRE(attribute <= cudaMemPoolAttrReleaseThreshold || (is_peak && !number), HERE,
            cudaErrorInvalidValue, "a count cannot be set, and a peak only to 0");
    pool->attributes[attribute] = is_peak ? pool->attributes[attribute - 1] : number;
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *access,
                                 size_t count) {
    REQUIRE_LIVE(HANDLE_POOL, pool, "pool", HERE);
    for (size_t i = 0; i < count; i++) REQUIRE_DEVICE(access[i].location.id, HERE);
    return cudaSuccess;
}

static void trim(Pool *pool, uint64_t kept) {
    uint64_t *reserved = &pool->attributes[cudaMemPoolAttrReservedMemCurrent];
    raise_to(&kept, pool->attributes[cudaMemPoolAttrUsedMemCurrent]);
    if (kept < *reserved) *reserved = round_up(kept, RESERVE_STEP);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t size) {
    REQUIRE_LIVE(HANDLE_POOL, pool, "pool", HERE);
    trim(pool, size);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
    REQUIRE_DEVICE(device, HERE);
    REQUIRE(value && attribute <= cudaGraphMemAttrReservedMemHigh, HERE, cudaErrorInvalidValue,
            "the attribute is unknown, or its value is a null pointer");
    // Memory stays with graphs until it is trimmed, so all that is reserved counts as used.
    bool is_peak =
        attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
    return GIVE((uint64_t *)value,
                graph_pool.attributes[cudaMemPoolAttrReservedMemCurrent + is_peak], HERE);
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
    REQUIRE_DEVICE(device, HERE);
    trim(&graph_pool, 0);
    return cudaSuccess;
}
