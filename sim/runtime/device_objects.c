// What the runtime keeps in the device's memory on a program's behalf: CUDA arrays, texture and
// surface objects, and the heap.
#include "sim/include/warpstep/textures.h"
#include "sim/runtime/runtime.h"
#include "sim/vm/heap.h"

enum { DEFAULT_HEAP_BYTES = 8 << 20 };

// It takes no number among the program's buffers, by which a GPU's trace knows those too.
static Object *allocate_for(Session *session, Role role, uint64_t size) {
    Memory *memory = &session->machine->memory;
    Object *object = memory_allocate(memory, SPACE_GLOBAL, size, session->site);
    if (!object) return NULL;
    object->role = role;
    object->number = UINT32_MAX;
    memory->host_count--;
    return object;
}

cudaError_t serve_allocate_for(Session *session, Answer *answer) {
    bool is_texture = session->request.role == ROLE_TEXTURE;
    uint64_t size = is_texture ? sizeof(WarpstepTexture) : session->request.size;
    Object *object = size <= memory_left(session)
                         ? allocate_for(session, is_texture ? ROLE_TEXTURE : ROLE_ARRAY, size)
                         : NULL;
    if (!object)
        return fail_call(session, cudaErrorMemoryAllocation, "the simulator has no room for it");
    answer->address = object->address;
    if (!is_texture) return cudaSuccess;
    memcpy(object->bytes, session->child.mailbox->window, size);
    memset(object->definedness, DEFINED, size);
    return cudaSuccess;
}

// A launch that has been issued may still use it.
cudaError_t serve_destroy_texture(Session *session, Answer *answer) {
    (void)answer;
    Object *object = memory_object_at(&session->machine->memory, session->request.address);
    if (object && object->role == ROLE_TEXTURE && !arrlen(session->pending))
        release_object(session, object, session->site);
    return cudaSuccess;
}

static bool has_heap(const Session *session) { return session->heap && !session->heap->is_freed; }

cudaError_t serve_limit_heap(Session *session, Answer *answer) {
    (void)answer;
    if (has_heap(session))
        return fail_call(session, cudaErrorInvalidValue,
                         "the heap's size is fixed once a kernel that uses it has been launched");
    session->heap_limit = session->request.size;
    return cudaSuccess;
}

uint64_t heap_for(Session *session, const Kernel *kernel) {
    uint64_t limit = session->heap_limit ? session->heap_limit : DEFAULT_HEAP_BYTES;
    if (kernel->allocates && !has_heap(session))
        session->heap = allocate_for(session, ROLE_HEAP, heap_object_size(limit));
    return has_heap(session) ? session->heap->address : 0;
}
