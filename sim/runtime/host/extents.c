// How much room there is behind a pointer into the program's ordinary memory, so that a copy which
// overruns it can be reported. Often that is unknown; what is said is never too little.
#include "sim/runtime/host/host.h"

#include <malloc.h>

// Live blocks of the heap. Those that fall on the same entry push each other out. An entry is one
// word, so threads need no lock: the address, and above it the bytes that malloc added as padding.
enum { BLOCK_ENTRIES = 1 << 14, ADDRESS_BITS = 48 };
static _Atomic uint64_t blocks[BLOCK_ENTRIES];

static _Atomic uint64_t *entry_of(uintptr_t address) {
    return &blocks[(address / 16 ^ address / 16 / BLOCK_ENTRIES) % BLOCK_ENTRIES];
}

static uintptr_t address_in(uint64_t entry) { return entry & (((uint64_t)1 << ADDRESS_BITS) - 1); }

static void *remember(void *block, size_t size) {
    uint64_t padding = (uint16_t)(malloc_usable_size(block) - size);
    if (block)
        atomic_store_explicit(entry_of((uintptr_t)block),
                              padding << ADDRESS_BITS | (uintptr_t)block, memory_order_relaxed);
    return block;
}

static void forget(void *block) {
    _Atomic uint64_t *entry = entry_of((uintptr_t)block);
    if (address_in(*entry) == (uintptr_t)block)
        atomic_store_explicit(entry, 0, memory_order_relaxed);
    warpstep_untrack_block(block);
}

Room warpstep_room(uintptr_t address, Caller caller) {
    uint64_t entry = *entry_of(address);
    if (address && address_in(entry) == address)
        return (Room){malloc_usable_size((void *)address) - (entry >> ADDRESS_BITS), false};
    // A local variable ends, at the latest, where its function keeps the way back.
    void *const *frame = warpstep_frame_holding(address, caller);
    return (Room){frame ? (uintptr_t)frame - address : 0, true};
}

// These stand in for libc's own, for every library in the process.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

__attribute__((weak)) void *malloc(size_t size) { return remember(__libc_malloc(size), size); }

__attribute__((weak)) void *calloc(size_t count, size_t size) {
    return remember(__libc_calloc(count, size), count * size);
}

__attribute__((weak)) void *realloc(void *block, size_t size) {
    forget(block);
    return remember(__libc_realloc(block, size), size);
}

__attribute__((weak)) void free(void *block) {
    if (is_device_address((uintptr_t)block)) {
        warpstep_log((HostAccess){.address = (uintptr_t)block, .size = 1, .is_free = true}, HERE);
        warpstep_stop();
    }
    forget(block);
    __libc_free(block);
}
