// Device, managed and pinned allocations. The last two lie in a file that the host maps too.
#include "sim/runtime/runtime.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

static void free_storage(const SharedObject *shared) {
    madvise(shared->storage, shared->storage_size, MADV_REMOVE); // the file keeps a hole
    munmap(shared->storage, shared->storage_size);
}

uint64_t move_to_shared_file(Session *session, Object *object, uint64_t skip) {
    Child *child = &session->child;
    uint64_t start = child->file_size, span = shared_span(skip + object->size);
    if (ftruncate(child->shared_file, (off_t)(start + 2 * span))) return 0;
    child->file_size += 2 * span;
    uint8_t *storage =
        mmap(NULL, 2 * span, PROT_READ | PROT_WRITE, MAP_SHARED, child->shared_file, (off_t)start);
    if (storage == MAP_FAILED) return 0;
    memory_rehouse(object, storage + skip, storage + span);
    arrput(session->shared, ((SharedObject){object, storage, 2 * span}));
    return start;
}

static bool share_with_host(Session *session, Object *object) {
    uint64_t start = move_to_shared_file(session, object, 0);
    if (!start) return false;
    // Pinned memory is the host's own, which is never doubted: any library may have filled it.
    // So may code without hooks have filled managed memory, and zeros would leave no trace.
    if (object->space == SPACE_PINNED || session->options.program->has_plain_code)
        memset(object->definedness, DEFINED, object->size);
    if (child_run_upcall(session, (Upcall){UPCALL_MAP, object->address, object->size, start}))
        return true;
    SharedObject unmapped = arrpop(session->shared);
    free_storage(&unmapped);
    return false;
}

uint64_t memory_left(const Session *session) {
    uint64_t limit = session->options.max_memory;
    return limit - SMALLER(session->machine->memory.used_bytes, limit);
}

cudaError_t serve_allocate(Session *session, Answer *answer) {
    uint64_t size = session->request.size, space = session->request.space % ALLOCATE_POOLED;
    Memory *memory = &session->machine->memory;
    if (!size || space > SPACE_PINNED) return cudaSuccess;
    if (size > memory_left(session) || size > MAX_OBJECT_BYTES)
        return fail_call(session, cudaErrorMemoryAllocation,
                         "it asks for %" PRIu64 " bytes, and the most that it can have is %" PRIu64,
                         size, SMALLER(memory_left(session), MAX_OBJECT_BYTES));
    Object *object = memory_allocate(memory, (Space)space, size, session->site);
    if (object) object->is_incoherent = session->request.space & ALLOCATE_INCOHERENT;
    if (object) object->is_pooled = session->request.space & ALLOCATE_POOLED;
    if (object && space != SPACE_GLOBAL && !share_with_host(session, object)) {
        memory_release(memory, object, session->site);
        object = NULL;
    }
    if (!object)
        return fail_call(session, cudaErrorMemoryAllocation,
                         "the simulator has no room for %" PRIu64
                         " more bytes, or for another allocation",
                         size);
    // What the checkers remember by an object's id is now about two objects.
    session->machine->has_unobserved_work |= object != arrlast(memory->objects);
    answer->address = object->address;
    return cudaSuccess;
}

void release_object(Session *session, Object *object, Site site) {
    if (object->is_freed) return;
    memory_release(&session->machine->memory, object, site);
    NOTIFY(session->machine, object_freed, object);
    for (ptrdiff_t i = 0; i < arrlen(session->shared); i++) {
        if (session->shared[i].object != object) continue;
        child_run_upcall(session, (Upcall){.kind = UPCALL_UNMAP, .address = object->address});
        free_storage(&session->shared[i]);
        arrdel(session->shared, i);
        break;
    }
}

void shared_objects_free(Session *session) {
    for (ptrdiff_t i = 0; i < arrlen(session->shared); i++) free_storage(&session->shared[i]);
    arrfree(session->shared);
}

// NULL if the call must fail with cudaErrorInvalidValue.
static Object *find_object_to_free(Session *session) {
    uint64_t address = session->request.address;
    Object *object = memory_object_at(&session->machine->memory, address);
    bool wants_pinned = session->request.space == SPACE_PINNED;
    const char *problem = NULL;
    if (object && object->role == ROLE_HEAP)
        problem = "the pointer came from malloc or new in a kernel, so only a kernel can free it";
    else if (!object || object->declaration ||
             (object->space == SPACE_PINNED && !object->borrows_storage))
        problem = "the pointer did not come from this runtime's allocation calls";
    else if (object->is_freed)
        problem = "the memory has been freed already";
    else if (address != object->address)
        problem = "the pointer is not at the start of its allocation";
    else if (wants_pinned != (object->space == SPACE_PINNED))
        problem = wants_pinned
                      ? "the memory is not pinned host memory"
                      : "the memory is pinned host memory, which has its own call to free it";
    if (problem) fail_call(session, cudaErrorInvalidValue, "%s", problem);
    return problem ? NULL : object;
}

cudaError_t serve_free(Session *session, Answer *answer) {
    if (!session->request.address) return cudaSuccess;
    Object *object = find_object_to_free(session);
    if (!object) return cudaErrorInvalidValue;
    // Memory from a pool goes back at once: the program must have waited for its last use.
    cudaError_t error = object->is_pooled ? cudaSuccess : serve_wait_for_device(session, answer);
    if (!error) release_object(session, object, session->site);
    return error;
}

cudaError_t serve_free_later(Session *session, Answer *answer) {
    (void)answer;
    uint32_t stream;
    cudaError_t error = find_stream(session, &stream);
    if (error || !session->request.address) return error;
    Object *object = find_object_to_free(session);
    if (!object) return cudaErrorInvalidValue;
    if (object->space == SPACE_MANAGED)
        return fail_call(session, cudaErrorNotSupported,
                         "managed memory cannot be freed in a stream");
    submit(session, stream, (Work){WORK_FREE, .freed = object});
    return cudaSuccess;
}

static cudaMemoryType memory_type(Session *session, uint64_t address) {
    const HostRange *range = find_range(session, address);
    if (range && range->kind == RANGE_REGISTERED) return cudaMemoryTypeHost;
    if (range && range->kind == RANGE_MANAGED_VARIABLE) return cudaMemoryTypeManaged;
    const Object *object = memory_object_at(&session->machine->memory, address);
    if (!object || !object->bytes || (uint32_t)address >= object->size)
        return cudaMemoryTypeUnregistered;
    if (object->space == SPACE_PINNED) return cudaMemoryTypeHost;
    return object->space == SPACE_MANAGED ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

cudaError_t serve_find_memory(Session *session, Answer *answer) {
    answer->value = memory_type(session, session->request.address);
    return cudaSuccess;
}

cudaError_t serve_map_memory(Session *session, Answer *answer) {
    if (memory_type(session, session->request.address) != cudaMemoryTypeHost)
        return fail_call(session, cudaErrorInvalidValue,
                         "the memory is neither pinned nor registered");
    answer->address = device_address_of(session, session->request.address);
    return cudaSuccess;
}

cudaError_t serve_memory_left(Session *session, Answer *answer) {
    answer->value = memory_left(session);
    return cudaSuccess;
}

static void restore_variable(Object *object) {
    if (object->declaration->initial)
        memcpy(object->bytes, object->declaration->initial, object->size);
    else
        memset(object->bytes, 0, object->size);
    memset(object->definedness, DEFINED, object->size);
    object->version++;
}

cudaError_t serve_reset(Session *session, Answer *answer) {
    if (serve_wait_for_device(session, answer) == cudaErrorNotReady) return cudaErrorNotReady;
    // After a kernel has failed, only a new process gets the device back.
    if (session->failure) session->failure = cudaErrorDevicesUnavailable;
    destroy_streams_and_events(session);
    unregister_all_memory(session);
    pull_mirrors(session);
    Object **objects = session->machine->memory.objects;
    for (ptrdiff_t i = 0; i < arrlen(objects); i++) {
        if (!objects[i]->declaration)
            release_object(session, objects[i], session->site);
        else if (objects[i]->bytes)
            restore_variable(objects[i]);
    }
    return cudaSuccess;
}
