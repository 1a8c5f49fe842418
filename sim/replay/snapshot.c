#include "sim/replay/snapshot.h"

enum { PAGE_BYTES = 4096 };

typedef struct {
    uint32_t users, size;
    uint8_t bytes[]; // `size` of them, then their definedness
} Page;

struct Image {
    uint32_t users;
    Object object; // without its storage
    size_t page_count;
    Page *pages[]; // NULL where nothing was ever written
};

static size_t page_cost(const Page *page) { return sizeof *page + 2 * (size_t)page->size; }
static size_t image_cost(size_t page_count) { return sizeof(Image) + page_count * sizeof(Page *); }

static bool is_untouched(const uint8_t *bytes, size_t size) {
    static const uint8_t ZEROS[PAGE_BYTES];
    return memcmp(bytes, ZEROS, size) == 0;
}

static Page *take_page(Archive *archive, const Object *object, size_t index, Page *previous) {
    size_t offset = index * PAGE_BYTES, size = SMALLER(PAGE_BYTES, object->size - offset);
    const uint8_t *bytes = object->bytes + offset, *definedness = object->definedness + offset;
    if (previous && memcmp(previous->bytes, bytes, size) == 0 &&
        memcmp(previous->bytes + size, definedness, size) == 0) {
        previous->users++;
        return previous;
    }
    if (is_untouched(definedness, size) && is_untouched(bytes, size)) return NULL;
    Page *page = allocate(1, sizeof *page + 2 * size);
    *page = (Page){.users = 1, .size = (uint32_t)size};
    memcpy(page->bytes, bytes, size);
    memcpy(page->bytes + size, definedness, size);
    archive->bytes += page_cost(page);
    return page;
}

static bool has_storage(const Object *object) { return object->bytes && !object->is_freed; }

static Image *take_image(Archive *archive, const Object *object, const Image *previous) {
    size_t page_count = has_storage(object) ? round_up(object->size, PAGE_BYTES) / PAGE_BYTES : 0;
    Image *image = allocate(1, image_cost(page_count));
    archive->bytes += image_cost(page_count);
    image->users = 1;
    image->object = *object;
    image->object.bytes = image->object.definedness = NULL;
    image->object.borrows_storage = false;
    image->page_count = page_count;
    for (size_t i = 0; i < page_count; i++)
        image->pages[i] = take_page(archive, object, i, previous ? previous->pages[i] : NULL);
    return image;
}

static void release_image(Archive *archive, Image *image) {
    if (!image || --image->users > 0) return;
    for (size_t i = 0; i < image->page_count; i++) {
        Page *page = image->pages[i];
        if (!page || --page->users > 0) continue;
        archive->bytes -= page_cost(page);
        free(page);
    }
    archive->bytes -= image_cost(image->page_count);
    free(image);
}

static bool is_current(const Archive *archive, const Object *object) {
    if (object->id >= arrlen(archive->latest.images)) return false;
    const Object *known = &archive->latest.images[object->id]->object;
    return known->version == object->version && known->is_freed == object->is_freed;
}

uint64_t archive_pending_bytes(const Archive *archive, const Memory *memory) {
    uint64_t bytes = 0;
    for (ptrdiff_t id = 0; id < arrlen(memory->objects); id++) {
        const Object *object = memory->objects[id];
        if (has_storage(object) && !is_current(archive, object)) bytes += object->size;
    }
    return bytes;
}

Snapshot snapshot_take(Archive *archive, const Memory *memory) {
    Snapshot snapshot = {0};
    for (ptrdiff_t id = 0; id < arrlen(memory->objects); id++) {
        const Object *object = memory->objects[id];
        if (id == arrlen(archive->latest.images)) {
            arrput(archive->latest.images, take_image(archive, object, NULL));
            archive->bytes += sizeof(Image *);
        } else if (!is_current(archive, object)) {
            Image *previous = archive->latest.images[id];
            archive->latest.images[id] = take_image(archive, object, previous);
            release_image(archive, previous);
        }
        archive->latest.images[id]->users++;
        arrput(snapshot.images, archive->latest.images[id]);
        archive->bytes += sizeof(Image *);
    }
    return snapshot;
}

void snapshot_free(Archive *archive, Snapshot *snapshot) {
    for (ptrdiff_t id = 0; id < arrlen(snapshot->images); id++) {
        release_image(archive, snapshot->images[id]);
        archive->bytes -= sizeof(Image *);
    }
    arrfree(snapshot->images);
}

Value snapshot_value(const Snapshot *snapshot, uint32_t object, Cell cell) {
    if (object >= arrlen(snapshot->images) || snapshot->images[object]->page_count == 0)
        return (Value){0};
    uint8_t bytes[sizeof(uint64_t)] = {0}, definedness[sizeof bytes] = {0};
    for (size_t i = 0; i < SMALLER(cell.type->size, sizeof bytes); i++) {
        const Page *page = snapshot->images[object]->pages[(cell.offset + i) / PAGE_BYTES];
        if (!page) continue;
        bytes[i] = page->bytes[(cell.offset + i) % PAGE_BYTES];
        definedness[i] = page->bytes[page->size + (cell.offset + i) % PAGE_BYTES];
    }
    return value_load(cell.type, bytes, definedness);
}

// `known` is what the object holds now, or NULL if that is not known.
static void restore_pages(Object *object, const Image *image, const Image *known) {
    for (size_t i = 0; i < image->page_count; i++) {
        const Page *page = image->pages[i];
        if (known && known->page_count > 0 && known->pages[i] == page) continue;
        size_t offset = i * PAGE_BYTES, size = SMALLER(PAGE_BYTES, object->size - offset);
        if (page) {
            memcpy(object->bytes + offset, page->bytes, size);
            memcpy(object->definedness + offset, page->bytes + size, size);
        } else {
            memset(object->bytes + offset, 0, size);
            memset(object->definedness + offset, NEVER_WRITTEN, size);
        }
    }
}

static void drop_storage(Object *object) {
    free(object->bytes);
    free(object->definedness);
    object->bytes = object->definedness = NULL;
}

static void restore_object(Object *object, const Image *image, Restored *restored) {
    const Image *known = restored->version == object->version ? restored->image : NULL;
    if (known == image) return;
    object->is_freed = image->object.is_freed;
    object->freed = image->object.freed;
    if (object->is_freed) drop_storage(object);
    if (image->page_count > 0 && !object->bytes) {
        // A vector load of the last cells may look a little past them.
        object->bytes = allocate(1, object->size + PAGE_BYTES);
        object->definedness = allocate(1, object->size + PAGE_BYTES);
    }
    restore_pages(object, image, known);
    *restored = (Restored){image, object->version};
}

void snapshot_restore(const Snapshot *snapshot, Memory *memory, Restored **restored) {
    while (arrlen(memory->objects) > arrlen(snapshot->images)) {
        Object *object = arrpop(memory->objects);
        memory->slots[object->address >> 32] = NULL;
        drop_storage(object);
        free(object);
    }
    if (arrlen(*restored) > arrlen(snapshot->images))
        arrsetlen(*restored, arrlen(snapshot->images));
    for (ptrdiff_t id = 0; id < arrlen(snapshot->images); id++) {
        const Image *image = snapshot->images[id];
        if (id == arrlen(memory->objects))
            arrput(memory->objects, duplicate(&image->object, sizeof(Object)));
        if (id == arrlen(*restored)) arrput(*restored, (Restored){0});
        Object *object = memory->objects[id];
        restore_object(object, image, &(*restored)[id]);
        memory_map(memory, object);
    }
}
