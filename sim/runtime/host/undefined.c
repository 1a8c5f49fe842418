// Undefined bytes that copies have brought to the program's ordinary memory. Libraries write there
// without telling us, and stack and heap are used again, so when in doubt a byte counts as defined.
//
// There is no lock, because free() comes here. Pages are never unmapped, so the worst that threads
// can do to each other is to lose track of a byte.
#include "sim/runtime/host/host.h"

#include <malloc.h>
#include <sys/mman.h>

typedef struct {
    // If the page is part of the stack: the innermost call with undefined bytes in it.
    void *const *frame;
    const void *return_address;
    unsigned count;
    uint32_t tags[TRACKED_PAGE_BYTES]; // 0, or a copy's number and then a byte for the origin
    uint8_t values[TRACKED_PAGE_BYTES];
} Page;

// A page's number plus one. Pages that fall on the same entry push each other out.
uintptr_t warpstep_tracked_pages[TRACKED_PAGES];
static Page *pages[TRACKED_PAGES];
static bool has_tracked;
Addresses warpstep_tracked;
static _Atomic size_t tracked_count;

static size_t entry_of(uintptr_t address) { return address / TRACKED_PAGE_BYTES % TRACKED_PAGES; }
static size_t offset_of(uintptr_t address) { return address % TRACKED_PAGE_BYTES; }
static size_t part_in_page(uintptr_t address, size_t size) {
    return SMALLER(size, TRACKED_PAGE_BYTES - offset_of(address));
}

static void drop_page(uintptr_t address) {
    if (warpstep_tracked_pages[entry_of(address)] && !--tracked_count)
        warpstep_tracked = (Addresses){0};
    warpstep_tracked_pages[entry_of(address)] = 0;
}

static Addresses page_of(uintptr_t address) {
    uintptr_t start = address - offset_of(address);
    return (Addresses){start, start + TRACKED_PAGE_BYTES};
}

Addresses warpstep_untracked_around(uintptr_t address, Addresses within) {
    Addresses tracked = warpstep_tracked, found = page_of(address);
    if (address < tracked.start)
        found = (Addresses){0, tracked.start};
    else if (address >= tracked.end)
        found = (Addresses){tracked.end, UINTPTR_MAX};
    else if (may_be_undefined(address))
        return (Addresses){0};
    return (Addresses){LARGER(found.start, within.start), SMALLER(found.end, within.end)};
}

static Page *find_page(uintptr_t address, Caller caller) {
    if (!may_be_undefined(address)) return NULL;
    Page *page = pages[entry_of(address)];
    if (!page->frame || (warpstep_frame_holding((uintptr_t)page->frame, caller) == page->frame &&
                         page->frame[1] == page->return_address))
        return page;
    drop_page(address);
    return NULL;
}

static Page *start_page(uintptr_t address) {
    Page **page = &pages[entry_of(address)];
    drop_page(address);
    if (*page) {
        memset(*page, 0, offsetof(Page, values));
    } else {
        void *fresh =
            mmap(NULL, sizeof(Page), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (fresh == MAP_FAILED) return NULL;
        *page = fresh;
    }
    Addresses bounds = tracked_count ? warpstep_tracked : page_of(address);
    warpstep_tracked = (Addresses){SMALLER(bounds.start, page_of(address).start),
                                   LARGER(bounds.end, page_of(address).end)};
    tracked_count += !warpstep_tracked_pages[entry_of(address)];
    warpstep_tracked_pages[entry_of(address)] = address / TRACKED_PAGE_BYTES + 1;
    has_tracked = true;
    return *page;
}

// Marks bytes within one page, which hold their new values and are not marked yet.
static void mark(uintptr_t address, const uint32_t *tags, size_t size, Caller caller) {
    unsigned count = 0;
    for (size_t i = 0; i < size; i++) count += tags[i] != 0;
    if (!count) return;
    Page *page = find_page(address, caller);
    if (!page) page = start_page(address);
    if (!page) return;
    void *const *frame = warpstep_frame_holding(address, caller);
    if (frame && (!page->frame || frame < page->frame)) {
        page->frame = frame;
        page->return_address = frame[1];
    }
    page->count += count;
    memcpy(page->tags + offset_of(address), tags, size * sizeof *tags);
    memcpy(page->values + offset_of(address), (const void *)address, size);
}

void warpstep_track(uintptr_t address, const uint8_t *definedness, size_t size, uint32_t copy,
                    Caller caller) {
    for (size_t done = 0, part = 0; done < size; done += part) {
        part = part_in_page(address + done, size - done);
        uint32_t tags[TRACKED_PAGE_BYTES];
        for (size_t i = 0; i < part; i++)
            tags[i] = definedness[done + i] == DEFINED ? 0 : copy << 8 | definedness[done + i];
        mark(address + done, tags, part, caller);
    }
}

void warpstep_untrack_block(void *block) {
    if (has_tracked) warpstep_untrack((uintptr_t)block, malloc_usable_size(block));
}

void warpstep_track_copy(uintptr_t to, uintptr_t from, size_t size, Caller caller) {
    if (!has_tracked) return;
    warpstep_untrack(to, size);
    if (to - from < size || from - to < size) return;
    for (size_t done = 0, part = 0; done < size; done += part) {
        part = part_in_page(to + done, part_in_page(from + done, size - done));
        const Page *page = find_page(from + done, caller);
        if (!page) continue;
        size_t offset = offset_of(from + done);
        uint32_t tags[TRACKED_PAGE_BYTES];
        bool is_intact = true;
        for (size_t i = 0; i < part; i++) {
            tags[i] = page->tags[offset + i];
            is_intact &= !tags[i] || page->values[offset + i] == ((const uint8_t *)from)[done + i];
        }
        if (is_intact) mark(to + done, tags, part, caller);
    }
}

void warpstep_untrack(uintptr_t address, size_t size) {
    for (size_t done = 0, part = 0; has_tracked && done < size; done += part) {
        part = part_in_page(address + done, size - done);
        if (!may_be_undefined(address + done)) continue;
        Page *page = pages[entry_of(address + done)];
        uint32_t *tags = page->tags + offset_of(address + done);
        for (size_t i = 0; i < part; i++) {
            page->count -= tags[i] != 0;
            tags[i] = 0;
        }
        if (!page->count) drop_page(address + done);
    }
}

// A byte that has changed shows that a library wrote here, and it may have left others as they
// were.
static bool is_intact(const Page *page, uintptr_t address, size_t size) {
    const uint8_t *bytes = (const uint8_t *)(address - offset_of(address));
    for (size_t i = offset_of(address); i < offset_of(address) + size; i++)
        if (page->tags[i] && page->values[i] != bytes[i]) return false;
    return true;
}

// As with managed memory, only the first byte counts.
void warpstep_check_load(uintptr_t address, Caller caller) {
    if (!pages[entry_of(address)]->tags[offset_of(address)]) return;
    const Page *page = find_page(address, caller);
    if (!page) return;
    bool is_trusted = warpstep_is_logging_undefined(caller)
                          ? is_intact(page, address, 1)
                          : is_intact(page, address - offset_of(address), TRACKED_PAGE_BYTES);
    uint32_t tag = page->tags[offset_of(address)];
    if (is_trusted)
        warpstep_log(
            (HostAccess){
                .address = address, .is_undefined = true, .origin = (uint8_t)tag, .copy = tag >> 8},
            caller);
    else
        drop_page(address);
}
