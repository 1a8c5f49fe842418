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

// NULL if the object was freed by then, or not yet made.
static Image *find_image(const Snapshot *snapshot, uint32_t id) {
    size_t low = 0, high = arrlenu(snapshot->images);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (snapshot->images[middle]->object.id == id) return snapshot->images[middle];
        if (snapshot->images[middle]->object.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static bool is_current(const Image *image, const Object *object) {
    return image && image->object.version == object->version;
}

uint64_t archive_pending_bytes(const Archive *archive, const Memory *memory) {
    uint64_t bytes = 0;
    for (ptrdiff_t i = 0; i < arrlen(memory->live); i++) {
        const Object *object = memory->live[i];
        if (has_storage(object) && !is_current(find_image(&archive->latest, object->id), object))
            bytes += object->size;
    }
    return bytes;
}

static void add_image(Archive *archive, Snapshot *snapshot, Image *image) {
    image->users++;
    arrput(snapshot->images, image);
    archive->bytes += sizeof(Image *);
}

Snapshot snapshot_take(Archive *archive, const Memory *memory) {
    Snapshot snapshot = {NULL, memory, arrlenu(memory->objects)}, latest = snapshot;
    for (ptrdiff_t i = 0; i < arrlen(memory->live); i++) {
        const Object *object = memory->live[i];
        Image *image = find_image(&archive->latest, object->id);
        if (!is_current(image, object)) image = take_image(archive, object, image);
        add_image(archive, &snapshot, image);
        add_image(archive, &latest, image);
    }
    snapshot_free(archive, &archive->latest);
    archive->latest = latest;
    return snapshot;
}

void snapshot_free(Archive *archive, Snapshot *snapshot) {
    for (ptrdiff_t i = 0; i < arrlen(snapshot->images); i++) {
        release_image(archive, snapshot->images[i]);
        archive->bytes -= sizeof(Image *);
    }
    arrfree(snapshot->images);
}

Value snapshot_value(const Snapshot *snapshot, uint32_t object, Cell cell) {
    const Image *image = find_image(snapshot, object);
    if (!image || image->page_count == 0) return (Value){0};
    uint8_t bytes[sizeof(uint64_t)] = {0}, definedness[sizeof bytes] = {0};
    for (size_t i = 0; i < SMALLER(cell.type->size, sizeof bytes); i++) {
        const Page *page = image->pages[(cell.offset + i) / PAGE_BYTES];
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

// Without an image, the object has been freed, and is as it is in the recorded memory.
static void restore_object(Object *object, const Image *image, Restored *restored) {
    const Image *known = restored->version == object->version ? restored->image : NULL;
    object->is_freed = !image;
    if (!image) object_free_storage(object);
    if (image && image->page_count > 0 && !object->bytes && !object_allocate_storage(object))
        run_out_of_memory();
    if (image && known != image) restore_pages(object, image, known);
    *restored = (Restored){image, object->version};
}

static Object *copy_record(const Object *original) {
    Object *copy = duplicate(original, sizeof *original);
    copy->bytes = copy->definedness = NULL;
    copy->borrows_storage = false;
    return copy;
}

void snapshot_restore(const Snapshot *snapshot, Memory *memory, Restored **restored) {
    while (arrlenu(memory->objects) > snapshot->object_count) {
        Object *object = arrpop(memory->objects);
        memory->slots[object->address >> 32] = NULL;
        object_free_storage(object);
        free(object);
    }
    if (arrlenu(*restored) > snapshot->object_count) arrsetlen(*restored, snapshot->object_count);
    arrfree(memory->live);
    for (uint32_t id = 0; id < snapshot->object_count; id++) {
        const Object *original = snapshot->source->objects[id];
        if (id == arrlenu(memory->objects)) arrput(memory->objects, copy_record(original));
        if (id == arrlenu(*restored)) arrput(*restored, (Restored){0});
        Object *object = memory->objects[id];
        restore_object(object, find_image(snapshot, id), &(*restored)[id]);
        object->freed = object->is_freed ? original->freed : 0;
        if (!object->is_freed) arrput(memory->live, object);
        memory_map(memory, object);
    }
}
