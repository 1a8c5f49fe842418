#include "sim/native/memory_use.h"

#include "sim/include/warpstep/textures.h"

static const Object *find_object(const Machine *machine, const ObjectUse *used) {
    const Object *object = memory_object_at(&machine->memory, used->address);
    return object && object->id == used->id && !object->is_freed ? object : NULL;
}

void memory_use_begin(MemoryUse *use, const Machine *machine) {
    if (use->objects) arrsetlen(use->objects, 0);
    use->is_incomplete = false;
    use->undefined_stores = &machine->origins.stores;
    use->stores_before = machine->origins.stores;
    use->longest_scan = 0;
    // The launch's own stores will raise the versions.
    for (ptrdiff_t i = hmlen(use->defined); i--;) {
        ObjectUse known = use->defined[i].value;
        const Object *object = find_object(machine, &known);
        if (!object || object->version != known.version) (void)hmdel(use->defined, known.address);
    }
}

static bool was_all_defined(MemoryUse *use, const Object *object) {
    uint64_t address = object->address;
    return hmgeti(use->defined, address) >= 0;
}

static bool is_all_defined(const Object *object) {
    const uint8_t *marks = object->definedness;
    return marks[0] == DEFINED && marks[object->size - 1] == DEFINED &&
           !memcmp(marks, marks + 1, object->size - 1);
}

static ObjectUse *find_use(MemoryUse *use, const Object *object) {
    for (ptrdiff_t i = arrlen(use->objects); i--;)
        if (use->objects[i].id == object->id) return &use->objects[i];
    arrput(use->objects, ((ObjectUse){object->address, object->id,
                                      .is_all_defined = was_all_defined(use, object)}));
    return &arrlast(use->objects);
}

bool memory_use_note(MemoryUse *use, const Object *object, bool reads, bool writes) {
    // A kernel that follows pointers to thousands of objects would make the search too long.
    enum { MOST_OBJECTS = 64 };
    if (arrlen(use->objects) >= MOST_OBJECTS) return use->is_incomplete = true;
    if (!object->size) return false;
    ObjectUse *used = find_use(use, object);
    used->is_read |= reads;
    used->is_written |= writes;
    if (writes && !used->is_all_defined && !used->is_scanned && object->size <= use->longest_scan) {
        used->is_scanned = true;
        used->is_all_defined = is_all_defined(object);
    }
    return writes && (!used->is_all_defined || *use->undefined_stores != use->stores_before);
}

void memory_use_note_textures(MemoryUse *use, const Machine *machine) {
    for (Object **each = machine->memory.live; each < END_OF(machine->memory.live); each++) {
        if ((*each)->role != ROLE_TEXTURE) continue;
        WarpstepTexture texture;
        memcpy(&texture, (*each)->bytes, sizeof texture);
        memory_use_note(use, *each, true, false);
        const Object *texels = memory_object_at(&machine->memory, texture.texels);
        if (texels) memory_use_note(use, texels, true, false);
    }
}

void memory_use_end(MemoryUse *use, const Machine *machine) {
    for (ObjectUse *used = use->objects; used < END_OF(use->objects); used++) {
        const Object *object = find_object(machine, used);
        used->version = object ? object->version : 0;
        used->is_all_defined &= machine->origins.stores == use->stores_before;
        if (used->is_all_defined) hmput(use->defined, used->address, *used);
    }
}

void memory_use_free(MemoryUse *use) {
    arrfree(use->objects);
    hmfree(use->defined);
}

bool memory_use_can_repeat(const MemoryUse *use) {
    for (const ObjectUse *used = use->objects; used < END_OF(use->objects); used++)
        if (used->is_read && used->is_written) return false;
    return !use->is_incomplete;
}

bool objects_are_unchanged(const ObjectUse *objects, const Machine *machine) {
    for (const ObjectUse *used = objects; used < END_OF(objects); used++) {
        const Object *object = find_object(machine, used);
        if (!object || object->version != used->version) return false;
    }
    return true;
}
