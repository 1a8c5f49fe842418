// Memory that both sides use: managed and pinned allocations, which are mapped here at their
// device addresses, and ranges of the program's own memory that the device keeps a mirror of.
#include "sim/runtime/host/host.h"

#include <sys/mman.h>

typedef struct Mapping Mapping;
struct Mapping {
    uint8_t *bytes, *definedness;
    size_t size;
    size_t first_unwritten, end_unwritten; // bounds on the bytes that are NEVER_WRITTEN
    unsigned age;                          // in launches and copies
    bool is_listed;
    Mapping *next_unwritten;
};

typedef struct {
    uintptr_t start, size;
    bool always;
} Range;

Watched warpstep_watched;

static Mapping mappings[END_HEAP_SLOT - FIRST_HEAP_SLOT];
static Mapping *unwritten;
static Range *ranges;
static size_t range_count, mapping_count;

static Mapping *slot_of(uintptr_t address) {
    uintptr_t index = (address >> 32) - FIRST_HEAP_SLOT;
    return index < COUNT_OF(mappings) ? &mappings[index] : NULL;
}

bool warpstep_map(uintptr_t address, size_t size, uint64_t file_offset) {
    size_t span = shared_span(size);
    int access = PROT_READ | PROT_WRITE;
    if (!slot_of(address)) // whole pages of a __managed__ array
        return mmap((void *)address, size, access, MAP_SHARED | MAP_FIXED, SHARED_FILE,
                    (off_t)file_offset) != MAP_FAILED;
    uint8_t *bytes =
        mmap((void *)address, span, access, MAP_SHARED, SHARED_FILE, (off_t)file_offset);
    uint8_t *definedness =
        mmap(NULL, span, access, MAP_SHARED, SHARED_FILE, (off_t)(file_offset + span));
    if ((uintptr_t)bytes != address || definedness == MAP_FAILED) {
        if (bytes != MAP_FAILED) munmap(bytes, span);
        if (definedness != MAP_FAILED) munmap(definedness, span);
        return false;
    }
    Mapping *mapping = slot_of(address);
    mapping_count++;
    Mapping *next = mapping->is_listed ? mapping->next_unwritten : unwritten;
    if (!mapping->is_listed) unwritten = mapping;
    *mapping = (Mapping){
        bytes, definedness, size, .end_unwritten = size, .is_listed = true, .next_unwritten = next};
    return true;
}

void warpstep_unmap(uintptr_t address) {
    Mapping *mapping = slot_of(address);
    munmap(mapping->bytes, shared_span(mapping->size));
    munmap(mapping->definedness, shared_span(mapping->size));
    mapping->size = mapping->first_unwritten = mapping->end_unwritten = 0;
    mapping_count--;
}

static void bound_ranges(void) {
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (size_t i = 0; i < range_count; i++) {
        start = SMALLER(start, ranges[i].start);
        end = LARGER(end, ranges[i].start + ranges[i].size);
    }
    warpstep_watched = (Watched){start, range_count ? end - start : 0};
}

void warpstep_watch(uintptr_t address, size_t size, bool always) {
    Range *more = realloc(ranges, (range_count + 1) * sizeof *ranges);
    if (!more) abort();
    ranges = more;
    ranges[range_count++] = (Range){address, size, always};
    bound_ranges();
}

void warpstep_unwatch(uintptr_t address) {
    for (size_t i = range_count; i-- > 0;)
        if (ranges[i].start == address) ranges[i] = ranges[--range_count];
    bound_ranges();
}

uint8_t *warpstep_definedness(uintptr_t address, size_t size) {
    const Mapping *mapping = slot_of(address);
    size_t offset = (uint32_t)address;
    bool is_inside = mapping && offset < mapping->size && size <= mapping->size - offset;
    return is_inside ? mapping->definedness + offset : NULL;
}

bool warpstep_is_shared(uintptr_t address, size_t size, AccessKind kind, Caller caller) {
    if (warpstep_definedness(address, size)) return true;
    // The device works out what is wrong with a stray access.
    HostAccess stray = {.address = address, .size = size, .kind = kind};
    if (is_device_address(address)) {
        const Mapping *mapping = slot_of(address);
        warpstep_log(stray, caller);
        if (!mapping || (uint32_t)address + size > shared_span(mapping->size)) warpstep_stop();
        return false;
    }
    warpstep_lock();
    Range found = {0};
    for (size_t i = 0; i < range_count; i++)
        if (address - ranges[i].start < ranges[i].size) found = ranges[i];
    warpstep_unlock();
    if (found.always) warpstep_log(stray, caller);
    return found.size && !found.always;
}

void warpstep_use_shared(uintptr_t address, size_t size, AccessKind kind, WarpstepOrder order,
                         Caller caller) {
    if (warpstep_link.status.wants_log)
        warpstep_log((HostAccess){.address = address, .size = size, .kind = kind, .order = order},
                     caller);
    uint8_t *definedness = warpstep_definedness(address, size);
    if (definedness && (kind == ACCESS_WRITE || kind == ACCESS_ATOMIC_WRITE))
        memset(definedness, DEFINED, size);
}

// Libraries have no hooks, so what fread or scanf writes stays marked as never written. But fresh
// memory is zero: any other value there shows that a library has been at work, and then its zeros
// cannot be told from the untouched ones.
static void adopt_library_writes(Mapping *mapping) {
    enum { STRIDE = 1024 };
    uint8_t *definedness = mapping->definedness, foreign = 0;
    size_t first = mapping->end_unwritten, end = 0;
    for (size_t at = mapping->first_unwritten; at < mapping->end_unwritten; at += STRIDE) {
        size_t size = SMALLER(STRIDE, mapping->size - at);
        if (!memchr(definedness + at, NEVER_WRITTEN, size)) continue;
        first = SMALLER(first, at);
        end = at + size;
        if (foreign || all_equal(mapping->bytes + at, 0, size)) continue;
        for (size_t i = at; i < end; i++)
            foreign |= definedness[i] == NEVER_WRITTEN ? mapping->bytes[i] : 0;
    }
    for (size_t i = first; foreign && i < end; i++)
        if (definedness[i] == NEVER_WRITTEN) definedness[i] = DEFINED;
    mapping->first_unwritten = first;
    mapping->end_unwritten = foreign ? 0 : end;
}

void warpstep_adopt_library_writes(void) {
    enum { SMALL = 1 << 14, YOUNG = 8 };
    warpstep_lock();
    for (Mapping **link = &unwritten; *link;) {
        Mapping *mapping = *link;
        // A large buffer that stays part empty is not worth reading before every launch.
        unsigned age = mapping->age++;
        if (mapping->end_unwritten < mapping->first_unwritten + SMALL || age < YOUNG ||
            !(age & (age - 1)))
            adopt_library_writes(mapping);
        mapping->is_listed = mapping->first_unwritten < mapping->end_unwritten;
        if (mapping->is_listed)
            link = &mapping->next_unwritten;
        else
            *link = mapping->next_unwritten;
    }
    warpstep_unlock();
}

// Only the first byte counts: a struct is sometimes loaded whole, with the padding that follows.
void warpstep_check_shared_load(uintptr_t address, Caller caller) {
    const uint8_t *definedness = warpstep_definedness(address, 1);
    if (!definedness || *definedness == DEFINED) return;
    warpstep_lock();
    if (*definedness == NEVER_WRITTEN &&
        (*(const uint8_t *)address || !warpstep_is_logging_undefined(caller)))
        adopt_library_writes(slot_of(address));
    if (*definedness != DEFINED)
        warpstep_log((HostAccess){.address = address, .is_undefined = true, .origin = *definedness},
                     caller);
    warpstep_unlock();
}

// A loop over a __device__ variable's name has been reported long before it gets hot.
bool warpstep_shares_memory(void) {
    bool has_mirror = false;
    for (size_t i = 0; i < range_count && warpstep_link.status.wants_log; i++)
        has_mirror |= !ranges[i].always;
    return mapping_count || has_mirror;
}

// The known run grows a bounded step at a time, so a short loop never pays for a large buffer.
static Addresses defined_around(Mapping *mapping, size_t offset) {
    enum { STEP = 1 << 14, PIECE = 64, RUNS = 16 };
    const uint8_t *marks = mapping->definedness;
    if (offset >= mapping->size || marks[offset] != DEFINED) return (Addresses){0};
    // Each thread has runs of its own, for the few buffers that it used last.
    static _Thread_local struct {
        const Mapping *mapping;
        uint64_t turn;
        Addresses run;
    } remembered[RUNS], *known;
    size_t index = (size_t)(mapping - mappings);
    known = &remembered[(index / SLOT_SPACING + index) % RUNS];
    bool is_known = known->mapping == mapping && known->turn == warpstep_link.turns;
    Addresses run = is_known ? known->run : (Addresses){offset, offset};
    size_t start = run.start, end = run.end;
    size_t low = offset < start ? start - SMALLER(start, STEP) : start;
    size_t high = offset >= end ? SMALLER(end + STEP, mapping->size) : end;
    while (start >= low + PIECE && all_equal(marks + start - PIECE, DEFINED, PIECE)) start -= PIECE;
    while (start > low && marks[start - 1] == DEFINED) start--;
    while (end + PIECE <= high && all_equal(marks + end, DEFINED, PIECE)) end += PIECE;
    while (end < high && marks[end] == DEFINED) end++;
    bool is_blocked = offset < start ? start > low : offset >= end && end < high;
    run = is_blocked ? (Addresses){offset, offset} : (Addresses){start, end};
    known->mapping = mapping;
    known->turn = warpstep_link.turns;
    known->run = run;
    return (Addresses){(uintptr_t)mapping->bytes + run.start, (uintptr_t)mapping->bytes + run.end};
}

Addresses warpstep_unshared_around(uintptr_t address) {
    if (is_device_address(address)) {
        Mapping *mapping = slot_of(address);
        bool is_idle = mapping && !warpstep_link.status.wants_log;
        return is_idle ? defined_around(mapping, (uint32_t)address) : (Addresses){0};
    }
    Addresses gap = {(uintptr_t)END_HEAP_SLOT << 32, (uintptr_t)FUNCTION_SLOT << 32};
    if (address < gap.start) gap = (Addresses){0, (uintptr_t)(FIRST_HEAP_SLOT - 1) << 32};
    for (const Range *range = ranges; range && range < ranges + range_count; range++) {
        if (!range->always && !warpstep_link.status.wants_log) continue;
        if (range->start <= address)
            gap.start = LARGER(gap.start, range->start + range->size);
        else
            gap.end = SMALLER(gap.end, range->start);
    }
    return gap;
}
