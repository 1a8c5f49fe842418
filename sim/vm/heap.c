// The object's bytes are an arena, a table and a HeapState. The arena is cut into granules, and the
// table gives for each the chunk that it belongs to. A chunk is a header, the allocation, and a
// spare granule, so that a small overrun lands in no other allocation.
//
// Allocation goes round the arena in *laps*. What is freed is not used again in the same lap, so a
// dangling pointer is caught for as long as possible.
#include "sim/vm/heap.h"

enum { GRANULE = 16, MOST_GRANULES = 1 << 26 };

typedef struct {
    uint32_t size;
    Site allocated, freed;
    uint32_t lap_after_free; // 0 while it is live
} Header;

typedef struct {
    uint32_t cursor, lap;
    uint32_t failed_granules; // a need that could not be met, with nothing freed since; or 0
} HeapState;

typedef struct {
    uint32_t granules;
    Header *arena;   // by granule, though only a chunk's first holds a header
    uint32_t *table; // by granule: its chunk's first granule plus 1, or 0
    HeapState *state;
} Heap;

uint64_t heap_object_size(uint64_t limit) {
    uint64_t granules = SMALLER(limit / GRANULE, MOST_GRANULES);
    return granules * (GRANULE + sizeof(uint32_t)) + sizeof(HeapState);
}

static Heap open_heap(const Object *object) {
    Heap heap = {(object->size - sizeof(HeapState)) / (GRANULE + sizeof(uint32_t)),
                 .arena = (Header *)object->bytes};
    heap.table = (uint32_t *)(heap.arena + heap.granules);
    heap.state = (HeapState *)(heap.table + heap.granules);
    return heap;
}

static uint64_t chunk_granules(uint64_t size) { return round_up(size, GRANULE) / GRANULE + 2; }

// The granule after the chunk that starts at `first`.
static uint32_t chunk_end(Heap heap, uint32_t first) {
    return (uint32_t)SMALLER(first + chunk_granules(heap.arena[first].size), heap.granules);
}

// Moves the cursor on to the next run of `count` granules that may be used in this lap.
static bool find_room(Heap heap, uint32_t count) {
    HeapState *state = heap.state;
    for (uint32_t end = state->cursor; end < heap.granules;) {
        uint32_t first = heap.table[end] - 1;
        if (first > end) {
            end++;
        } else {
            uint32_t lap = heap.arena[first].lap_after_free;
            end = LARGER(chunk_end(heap, first), end + 1);
            if (!lap || lap > state->lap) state->cursor = end;
        }
        if (end - state->cursor >= count) return true;
    }
    return false;
}

static void take_granules(Heap heap, uint32_t first, uint32_t count) {
    // A freed chunk that reaches further loses its header, and so is forgotten whole.
    uint32_t last = heap.table[first + count - 1];
    for (uint32_t i = first + count; last && i < heap.granules && heap.table[i] == last; i++)
        heap.table[i] = 0;
    for (uint32_t i = first; i < first + count; i++) heap.table[i] = first + 1;
}

uint32_t heap_allocate(Object *object, uint64_t size, Site site, bool *starts_lap) {
    Heap heap = open_heap(object);
    HeapState *state = heap.state;
    if (size > object->size || chunk_granules(size) > heap.granules) return 0;
    uint32_t count = (uint32_t)chunk_granules(size);
    if (state->failed_granules && count >= state->failed_granules) return 0;
    object->version++;
    *starts_lap = !find_room(heap, count);
    if (*starts_lap) *state = (HeapState){.lap = state->lap + 1};
    if (*starts_lap && !find_room(heap, count)) {
        state->failed_granules = count;
        return 0;
    }
    uint32_t first = state->cursor, offset = (first + 1) * GRANULE;
    take_granules(heap, first, count);
    state->cursor += count;
    heap.arena[first] = (Header){(uint32_t)size, .allocated = site};
    memset(object->bytes + offset, 0, size);
    memset(object->definedness + offset, NEVER_WRITTEN, size);
    return offset;
}

void heap_release(Object *object, uint32_t offset, Site site) {
    Heap heap = open_heap(object);
    Header *header = &heap.arena[offset / GRANULE - 1];
    header->freed = site;
    header->lap_after_free = heap.state->lap + 1;
    heap.state->failed_granules = 0;
    object->version++;
}

Object heap_allocation_at(const Object *object, int64_t offset) {
    Object allocation = *object;
    if (object->is_freed) return allocation;
    Heap heap = open_heap(object);
    uint64_t granule = (uint64_t)offset / GRANULE;
    uint32_t first = granule < heap.granules ? heap.table[granule] - 1 : UINT32_MAX;
    // Past the newest allocation, that one is the most likely to have been meant.
    if (first > granule && heap.state->cursor && heap.state->cursor <= heap.granules)
        first = heap.table[heap.state->cursor - 1] - 1;
    allocation.size = allocation.allocated = 0;
    if (first >= heap.granules - 1) return allocation;
    const Header *header = &heap.arena[first];
    allocation.address += (first + 1) * GRANULE;
    allocation.size = SMALLER(header->size, (heap.granules - first - 1) * GRANULE);
    allocation.allocated = header->allocated;
    allocation.freed = header->freed;
    allocation.is_freed = header->lap_after_free;
    return allocation;
}
