// Where each __shared__ array lies in a block's memory. An array has one offset in all the kernels
// that may use it, so the offsets are settled before any kernel is lowered.
#include "sim/front/load/loader.h"

#include "sim/vm/memory.h"

enum { SHARED_ALIGNMENT = 16 };

typedef struct {
    Loader *loader;
    NumberMap *seen;
    Kernel **kernels;
    bool is_reached_by_pointer; // then any kernel may get there
} Users;

// Walks from a value to the functions that use it, and on to their callers.
static void find_users(Users *users, LLVMValueRef value) {
    const void *key = value;
    if (hmgeti(users->seen, key) >= 0) return;
    hmput(users->seen, key, true);
    Kernel *kernel = kernel_of(users->loader, value);
    if (kernel) {
        arrput(users->kernels, kernel);
        return;
    }
    users->is_reached_by_pointer |= LLVMIsAFunction(value) && is_address_taken(value);
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            user = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
        find_users(users, user);
    }
}

void place_shared_object(Loader *loader, LLVMValueRef global, StaticObject *object) {
    Users users = {.loader = loader};
    find_users(&users, global);
    Kernel *all = loader->module->kernels;
    for (Kernel *kernel = all; users.is_reached_by_pointer && kernel != END_OF(all); kernel++)
        arrput(users.kernels, kernel);

    for (size_t i = 0; i < arrlenu(users.kernels); i++)
        object->offset = LARGER(object->offset, users.kernels[i]->shared_span);
    uint64_t end = round_up(object->offset + object->size, SHARED_ALIGNMENT);
    for (size_t i = 0; i < arrlenu(users.kernels); i++)
        users.kernels[i]->shared_span = (uint32_t)SMALLER(end, MAX_OBJECT_BYTES);
    arrfree(users.kernels);
    hmfree(users.seen);
}

void count_shared_bytes(const Module *module, Kernel *kernel) {
    uint64_t total = 0;
    for (size_t i = 0; i < arrlenu(kernel->shared_objects); i++)
        total += module->objects[kernel->shared_objects[i]].size;
    kernel->static_shared_bytes = (uint32_t)SMALLER(total, MAX_OBJECT_BYTES);
}
