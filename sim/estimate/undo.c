#include "sim/estimate/undo.h"

enum { PAGE_BYTES = 256 };

struct SavedPage {
    uint64_t key;   // its address
    uint8_t *value; // the bytes, and then their definedness
};

static size_t page_size(const Object *object, uint32_t offset) {
    return SMALLER(PAGE_BYTES, object->size - offset);
}

static void save_page(Undo *undo, uint64_t address) {
    uint64_t page = address / PAGE_BYTES * PAGE_BYTES;
    if (page == undo->last_page) return;
    undo->last_page = page;
    const Object *object = memory_object_at(undo->memory, page);
    uint32_t offset = (uint32_t)page;
    if (!object || !object->bytes || offset >= object->size || hmgeti(undo->pages, page) >= 0)
        return;
    uint8_t *saved = allocate(2, PAGE_BYTES);
    memcpy(saved, object->bytes + offset, page_size(object, offset));
    memcpy(saved + PAGE_BYTES, object->definedness + offset, page_size(object, offset));
    hmput(undo->pages, page, saved);
}

void undo_before_atomic(Undo *undo, const Actor *actor) {
    const Instruction *atomic = actor->instruction;
    FOR_EACH_LANE (lane, actor->lanes) {
        uint32_t index = atomic->flags & HAS_INDEX ? warp_row(actor->warp, atomic->b)[lane] : 0;
        int64_t wide = atomic->flags & UNSIGNED_INDEX ? (int64_t)index : (int32_t)index;
        save_page(undo, warp_read_64(actor->warp, atomic->a, lane) + wide * atomic->scale +
                            atomic->immediate);
    }
}

void undo_note_access(Undo *undo, const Access *access) {
    if (!access_writes(access->kind)) return;
    // The machine has just counted this write, which will not have happened.
    ((Object *)access->object)->version--;
    if (!access->object->bytes) return;
    FOR_EACH_LANE (lane, access->actor.lanes) {
        uint64_t address = access->object->address + access->offsets[lane];
        save_page(undo, address);
        save_page(undo, address + access->size - 1);
    }
}

void undo_save_whole(Undo *undo, uint64_t address) {
    const Object *object = undo->whole = memory_object_at(undo->memory, address);
    if (!object) return;
    undo->saved_whole = (Object){.bytes = duplicate(object->bytes, object->size),
                                 .definedness = duplicate(object->definedness, object->size),
                                 .version = object->version};
}

static void restore_whole(Object *object, Object saved) {
    memcpy(object->bytes, saved.bytes, object->size);
    memcpy(object->definedness, saved.definedness, object->size);
    object->version = saved.version;
    free(saved.bytes);
    free(saved.definedness);
}

void undo_all(Undo *undo) {
    for (ptrdiff_t i = 0; i < hmlen(undo->pages); i++) {
        const Object *object = memory_object_at(undo->memory, undo->pages[i].key);
        uint32_t offset = (uint32_t)undo->pages[i].key;
        uint8_t *saved = undo->pages[i].value;
        memcpy(object->bytes + offset, saved, page_size(object, offset));
        memcpy(object->definedness + offset, saved + PAGE_BYTES, page_size(object, offset));
        free(saved);
    }
    hmfree(undo->pages);
    if (undo->whole) restore_whole(undo->whole, undo->saved_whole);
}
