// What the running launch has done with each object, and what is known about objects from earlier
// launches. Both save work: a launch whose inputs and outputs have not changed need not run again,
// and a store need not mark its bytes if the whole object is defined already.
#ifndef SIM_NATIVE_MEMORY_USE_H
#define SIM_NATIVE_MEMORY_USE_H

#include "sim/vm/machine.h"

typedef struct {
    uint64_t address; // with `id`, this finds the object again if it still exists
    uint32_t id;
    uint64_t version; // when the launch ended
    bool is_read, is_written;
    bool is_all_defined, is_scanned;
} ObjectUse;

typedef struct {
    ObjectUse *objects;               // stb_ds array
    bool is_incomplete;               // the launch has done something that is not listed here
    const uint64_t *undefined_stores; // the machine's count
    uint64_t stores_before;           // the launch began
    uint64_t longest_scan; // of an object's definedness, in bytes, that is worth its time
    // By address: the objects that are all defined, as of that version.
    struct {
        uint64_t key;
        ObjectUse value;
    } *defined;
} MemoryUse;

void memory_use_begin(MemoryUse *use, const Machine *machine);
// Returns whether a store must mark its bytes.
bool memory_use_note(MemoryUse *use, const Object *object, bool reads, bool writes);
// Look-ups are not followed one by one, so a kernel that has any counts as reading every texture.
void memory_use_note_textures(MemoryUse *use, const Machine *machine);
void memory_use_end(MemoryUse *use, const Machine *machine);
void memory_use_free(MemoryUse *use);

// Whether the launch that has ended would, if run again now, leave everything as it is.
bool memory_use_can_repeat(const MemoryUse *use);
// Whether these objects, an stb_ds array, are still as that launch left them.
bool objects_are_unchanged(const ObjectUse *objects, const Machine *machine);

#endif
