// The device's memory: separate objects, not one flat array.
//
// The high 32 bits of an address are the *slot* of an object and the low 32 an offset in it. So a
// pointer remembers where it came from, and an overrun cannot land in the next array unnoticed.
// Slots from FIRST_HEAP_SLOT are valid host addresses too: managed memory is mapped there.
#ifndef SIM_VM_MEMORY_H
#define SIM_VM_MEMORY_H

#include "sim/bytecode.h"

enum { FIRST_HEAP_SLOT = 0x1000, END_HEAP_SLOT = 0x5000 };
enum { MAX_STATIC_OBJECTS = 61440 };
#define MAX_OBJECT_BYTES ((uint64_t)1 << 31)

// Beside each byte of memory, and each register, stands one that says if it holds a value.
// Numbers between these two are origins: see sim/vm/undefined.h.
enum { NEVER_WRITTEN = 0, DEFINED = 0xff };

// What the runtime made an object for, unless it was for the program to use through pointers.
typedef enum { ROLE_BUFFER, ROLE_ARRAY, ROLE_TEXTURE, ROLE_HEAP } Role;

typedef struct {
    uint32_t id;     // index in Memory.objects
    uint32_t number; // of one that the host allocated: how many it had allocated before
    Space space;
    Role role;
    uint64_t address, size;
    const StaticObject *declaration; // NULL if the host allocated it
    Site allocated, freed;
    bool is_freed;
    bool is_pooled;     // from cudaMallocAsync
    bool is_polled;     // a kernel has waited for some cell of it to change
    bool is_incoherent; // the host and a running kernel need not see each other's writes
    // `size` bytes each. NULL for shared and local objects, whose bytes are in each block.
    uint8_t *bytes, *definedness;
    bool borrows_storage; // someone else frees those two
    uint64_t version;     // grows whenever it may have been written
} Object;

typedef struct {
    Object **objects; // stb_ds array, in order of allocation; freed ones stay
    Object **live;    // those of them that are not freed
    Object **slots;   // by slot; NULL where there is none
    uint32_t slot_count;
    uint32_t static_count, host_count; // of the objects made so far
    uint32_t allocations;              // how many slots have been tried
    uint64_t used_bytes;
    // When a freed object's slot is taken again, so are its record and its id. Then a program can
    // allocate for ever, but its run cannot be recorded.
    bool reuses_records;
} Memory;

// Makes the module's static objects, with their initial values. False if there is no room.
bool memory_init(Memory *memory, const Module *module);
void memory_free(Memory *memory);
// Makes the local objects of kernels that were lowered since then.
void memory_add_locals(Memory *memory, const Module *module);
// Makes the object's address lead to it.
void memory_map(Memory *memory, Object *object);

// A new object of undefined zeros; NULL if it is too large or no slot or memory is left.
Object *memory_allocate(Memory *memory, Space space, uint64_t size, Site site);
// Moves an object's contents to storage that the caller owns, such as a mapping shared with the
// host. Contents of a fresh allocation are not copied: the new storage must be zeros.
void memory_rehouse(Object *object, uint8_t *bytes, uint8_t *definedness);
void memory_release(Memory *memory, Object *object, Site site);

// Zeros, never written. False if there is no room.
bool object_allocate_storage(Object *object);
void object_free_storage(Object *object);

// The object in the address's slot, or NULL. The offset may still be out of bounds.
static inline Object *memory_object_at(const Memory *memory, uint64_t address) {
    return address >> 32 < memory->slot_count ? memory->slots[address >> 32] : NULL;
}

// The object for one of the module's static objects, by its index there.
static inline Object *memory_static_object(const Memory *memory, uint32_t index) {
    return memory_object_at(memory, (uint64_t)(FIRST_STATIC_SLOT + index * SLOT_SPACING) << 32);
}

// The object that a stray address most likely came from, or NULL.
Object *memory_object_near(const Memory *memory, uint64_t address);

#endif
