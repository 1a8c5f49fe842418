// What can be known about the program's ordinary memory, so that a copy which overruns an array, or
// uploads one that was never filled, can be reported. Often nothing is; no size is ever too small.
#include "sim/runtime/host/host.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

// malloc takes larger blocks straight from the system, as zeros, and many programs that forget to
// clear them work for that reason. Those keep their zeros.
enum { LARGEST_PREFILLED = 120 << 10, PREFILLED_STACK = 128 << 10 };

typedef struct {
    uintptr_t start;
    size_t size;
    bool is_from_malloc; // so its bytes had no value at first
} HeapBlock;

// Live blocks of the heap. Those that fall on the same entry push each other out. The table has no
// lock, because any thread's malloc comes here: an entry's start is BEING_WRITTEN while it changes.
enum { BLOCK_ENTRIES = 1 << 14, BEING_WRITTEN = 1 };
static _Atomic uintptr_t starts[BLOCK_ENTRIES];
static _Atomic uint64_t details[BLOCK_ENTRIES]; // twice the size, plus is_from_malloc

static size_t entry_of(uintptr_t address) {
    return (address / 16 ^ address / 16 / BLOCK_ENTRIES) % BLOCK_ENTRIES;
}

static void *remember(void *block, size_t size, bool is_from_malloc) {
    size_t entry = entry_of((uintptr_t)block);
    if (!block || atomic_exchange(&starts[entry], BEING_WRITTEN) == BEING_WRITTEN) return block;
    atomic_store_explicit(&details[entry], 2 * size + is_from_malloc, memory_order_release);
    atomic_store_explicit(&starts[entry], (uintptr_t)block, memory_order_release);
    return block;
}

static void forget(void *block) {
    uintptr_t start = (uintptr_t)block;
    if (block) atomic_compare_exchange_strong(&starts[entry_of(start)], &start, 0);
    warpstep_untrack_block(block);
}

static bool holds(size_t entry, uintptr_t address, HeapBlock *block) {
    uintptr_t start = starts[entry];
    if (start <= BEING_WRITTEN || start > address) return false;
    uint64_t detail = details[entry];
    *block = (HeapBlock){start, detail / 2, detail % 2};
    return address - start < block->size && starts[entry] == start;
}

// Most copies start at a block's start, or in a block that an earlier one used.
static bool find_block(uintptr_t address, HeapBlock *block) {
    enum { RECENT = 8 };
    static _Thread_local size_t recent[RECENT], found;
    if (holds(entry_of(address), address, block)) return true;
    for (size_t i = 0; i < RECENT; i++)
        if (holds(recent[i], address, block)) return true;
    for (size_t entry = 0; entry < BLOCK_ENTRIES; entry++) {
        if (!holds(entry, address, block)) continue;
        recent[found++ % RECENT] = entry;
        return true;
    }
    return false;
}

// The system gives a page to the program only when it is first used.
static size_t untouched_tail(uintptr_t address, size_t size) {
    size_t page = (size_t)getpagesize();
    uintptr_t end = address + size, first_untouched = end;
    unsigned char is_resident[256];
    for (uintptr_t low = round_up(address, page), high = round_up(end, page); low < high;) {
        size_t count = SMALLER((high - low) / page, sizeof is_resident);
        high -= count * page;
        if (mincore((void *)high, count * page, is_resident)) return 0;
        for (; count && !(is_resident[count - 1] & 1); count--)
            first_untouched = high + (count - 1) * page;
        if (count) break;
    }
    // A page that was swapped out is not resident either, but it would hold something.
    size_t tail = end - first_untouched;
    return tail && all_equal((const uint8_t *)first_untouched, 0, tail) ? tail : 0;
}

static Room find_room(uintptr_t address, size_t known_size, size_t bytes_read, Caller caller) {
    if (!address || is_device_address(address)) return (Room){0};
    Room room = {.size = known_size == SIZE_MAX ? 0 : known_size, .is_variable = true};
    if (warpstep_is_in_program(address)) return room;
    void *const *frame = warpstep_frame_holding(address, caller);
    HeapBlock block;
    if (frame) {
        // A local variable ends, at the latest, where its function keeps the way back.
        room.size = SMALLER(known_size, (uintptr_t)frame - address);
        room.was_prefilled = true;
    } else if (find_block(address, &block)) {
        room = (Room){.size = block.start + block.size - address};
        room.was_prefilled = block.is_from_malloc && block.size <= LARGEST_PREFILLED;
        if (block.is_from_malloc && !room.was_prefilled && bytes_read <= room.size)
            room.untouched_tail = untouched_tail(address, bytes_read);
    }
    return room;
}

static _Thread_local size_t to_size = SIZE_MAX, from_size = SIZE_MAX;

void __warpstep_object_sizes(size_t to, size_t from) { to_size = to, from_size = from; }

void warpstep_find_rooms(Transfer *transfer, Caller caller) {
    transfer->to_room = find_room(transfer->to.address, to_size, 0, caller);
    transfer->from_room = find_room(transfer->from.address, from_size, transfer->width, caller);
    to_size = from_size = SIZE_MAX;
}

static void prefill(uint32_t *words, size_t size) {
    for (size_t i = 0; i < size / sizeof *words; i++) words[i] = UNFILLED_WORD;
    __asm__ volatile(""
                     :
                     : "r"(words)
                     : "memory"); // or the compiler drops stores that nobody reads
}

// These stand in for libc's own, for every library in the process.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

__attribute__((weak)) void *malloc(size_t size) {
    void *block = __libc_malloc(size);
    if (block && size <= LARGEST_PREFILLED) prefill(block, size);
    return remember(block, size, true);
}

__attribute__((weak)) void *calloc(size_t count, size_t size) {
    return remember(__libc_calloc(count, size), count * size, false);
}

__attribute__((weak)) void *realloc(void *block, size_t size) {
    forget(block);
    return remember(__libc_realloc(block, size), size, false);
}

__attribute__((weak)) void free(void *block) {
    if (is_device_address((uintptr_t)block)) {
        warpstep_log((HostAccess){.address = (uintptr_t)block, .size = 1, .is_free = true}, HERE);
        warpstep_stop();
    }
    forget(block);
    __libc_free(block);
}

// The stack is filled just before main starts, since the constructors leave their marks on it.
typedef int Main(int count, char **arguments, char **environment);
typedef int Start(Main *main, int count, char **arguments, void *start, void *finish,
                  void *finish_loader, void *stack_end);
Start __libc_start_main;
static Main *program_main;

__attribute__((noinline)) static void prefill_stack(void) {
    uint32_t words[PREFILLED_STACK / sizeof(uint32_t)];
    prefill(words, sizeof words);
}

static int enter_main(int count, char **arguments, char **environment) {
    prefill_stack();
    return program_main(count, arguments, environment);
}

int __libc_start_main(Main *main, int count, char **arguments, void *start, void *finish,
                      void *finish_loader, void *stack_end) {
    Start *libc_start;
    *(void **)&libc_start = dlsym(RTLD_NEXT, "__libc_start_main");
    program_main = main;
    return libc_start(enter_main, count, arguments, start, finish, finish_loader, stack_end);
}
