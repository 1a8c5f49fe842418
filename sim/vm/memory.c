#include "sim/vm/memory.h"

#include <sys/mman.h>

enum { HEAP_SLOTS = END_HEAP_SLOT - FIRST_HEAP_SLOT };

void memory_map(Memory *memory, Object *object) {
    uint32_t slot = object->address >> 32;
    if (slot >= memory->slot_count) {
        uint32_t count = slot + (slot - FIRST_STATIC_SLOT) + SLOT_SPACING;
        Object **slots = allocate(count, sizeof(Object *));
        memcpy((void *)slots, (void *)memory->slots, memory->slot_count * sizeof(Object *));
        free((void *)memory->slots);
        memory->slots = slots;
        memory->slot_count = count;
    }
    memory->slots[slot] = object;
}

static Object *add_object(Memory *memory, Object object) {
    Object *added = memory->reuses_records ? memory_object_at(memory, object.address) : NULL;
    if (added) {
        object.id = added->id;
        object.version = added->version + 1;
        *added = object;
    } else {
        object.id = (uint32_t)arrlen(memory->objects);
        added = duplicate(&object, sizeof object);
        arrput(memory->objects, added);
    }
    arrput(memory->live, added);
    memory_map(memory, added);
    return added;
}

// Large objects get whole pages, and huge ones if the system has them: a vector then never
// straddles two cache lines, and the first touch takes 512 times fewer faults.
enum { LARGE_OBJECT = 1 << 18 };

static uint8_t *allocate_zeros(size_t size) {
    if (size < LARGE_OBJECT) return calloc(round_up(size + 1, CACHE_LINE), 1);
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return NULL;
    madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

static void free_zeros(uint8_t *bytes, size_t size) {
    if (size < LARGE_OBJECT)
        free(bytes);
    else if (bytes)
        munmap(bytes, size);
}

void object_free_storage(Object *object) {
    if (!object->borrows_storage) {
        free_zeros(object->bytes, object->size);
        free_zeros(object->definedness, object->size);
    }
    object->bytes = object->definedness = NULL;
}

bool object_allocate_storage(Object *object) {
    if (object->size > MAX_OBJECT_BYTES) return false;
    object->bytes = allocate_zeros(object->size);
    object->definedness = allocate_zeros(object->size);
    if (object->bytes && object->definedness) return true;
    object_free_storage(object);
    return false;
}

static bool add_static_object(Memory *memory, const StaticObject *declaration) {
    Object *object = add_object(memory, (Object){.space = declaration->space,
                                                 .address = declaration->address,
                                                 .size = declaration->size,
                                                 .declaration = declaration,
                                                 .allocated = declaration->declared});
    if (object->space == SPACE_SHARED || object->space == SPACE_LOCAL) return true;
    if (!object_allocate_storage(object)) return false;
    if (declaration->initial) memcpy(object->bytes, declaration->initial, object->size);
    memset(object->definedness, DEFINED, object->size);
    return true;
}

bool memory_init(Memory *memory, const Module *module) {
    // There is room for some locals too, since growing touches every page of the table.
    size_t room = arrlenu(module->objects) + 256;
    *memory = (Memory){.slot_count = FIRST_STATIC_SLOT + room * SLOT_SPACING};
    memory->slots = allocate(memory->slot_count, sizeof(Object *));
    while (memory->static_count < arrlenu(module->objects))
        if (!add_static_object(memory, &module->objects[memory->static_count++])) return false;
    return true;
}

void memory_add_locals(Memory *memory, const Module *module) {
    while (memory->static_count < arrlenu(module->objects))
        add_static_object(memory, &module->objects[memory->static_count++]);
}

void memory_free(Memory *memory) {
    for (ptrdiff_t i = 0; i < arrlen(memory->objects); i++) {
        object_free_storage(memory->objects[i]);
        free(memory->objects[i]);
    }
    arrfree(memory->objects);
    arrfree(memory->live);
    free(memory->slots);
}

// Slots are handed out far apart at first, so that even an index of 2^32 - 1 stays nearest to its
// own array; and in a cycle, so that a freed object is remembered for as long as possible.
static uint32_t find_free_slot(Memory *memory) {
    const uint32_t per_pass = HEAP_SLOTS / SLOT_SPACING;
    for (uint32_t tries = 0; tries < HEAP_SLOTS; tries++) {
        uint32_t turn = memory->allocations++ % HEAP_SLOTS;
        uint32_t slot = FIRST_HEAP_SLOT + turn % per_pass * SLOT_SPACING + turn / per_pass;
        if (!memory->slots[slot] || memory->slots[slot]->is_freed) return slot;
    }
    return 0;
}

Object *memory_allocate(Memory *memory, Space space, uint64_t size, Site site) {
    Object object = {.space = space, .size = size, .allocated = site};
    if (!object_allocate_storage(&object)) return NULL;
    object.address = (uint64_t)find_free_slot(memory) << 32;
    if (!object.address) {
        object_free_storage(&object);
        return NULL;
    }
    memory->used_bytes += size;
    object.number = memory->host_count++;
    return add_object(memory, object);
}

void memory_rehouse(Object *object, uint8_t *bytes, uint8_t *definedness) {
    if (object->declaration) {
        memcpy(bytes, object->bytes, object->size);
        memcpy(definedness, object->definedness, object->size);
    }
    object_free_storage(object);
    object->bytes = bytes;
    object->definedness = definedness;
    object->borrows_storage = true;
}

void memory_release(Memory *memory, Object *object, Site site) {
    object_free_storage(object);
    ptrdiff_t place = arrlen(memory->live) - 1;
    while (memory->live[place] != object) place--;
    arrdel(memory->live, place);
    object->is_freed = true;
    object->freed = site;
    object->version++;
    memory->used_bytes -= object->size;
}

Object *memory_object_near(const Memory *memory, uint64_t address) {
    // A small negative offset borrows from the slot number, so round to the nearest.
    uint64_t middle = address + ((uint64_t)1 << 31);
    for (uint64_t distance = 0; distance <= SLOT_SPACING / 2; distance++) {
        Object *below = memory_object_at(memory, middle - (distance << 32));
        Object *above = memory_object_at(memory, middle + (distance << 32));
        if (below || above) return below ? below : above;
    }
    return NULL;
}
