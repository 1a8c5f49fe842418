// From the addresses that lanes give to the bytes that they may touch.
#ifndef SIM_VM_ADDRESS_H
#define SIM_VM_ADDRESS_H

#include "sim/vm/execute.h"

// A pointer to a local object also says which call it belongs to, in its offset's high bits.
enum { CALL_DEPTH_SHIFT = 20 };

// Lanes whose accesses all fall inside one object.
typedef struct {
    _Alignas(64) uint32_t offsets[MAX_LANES];
    Object *object;
    Block *owner; // of shared memory, if that is another block of the cluster; else NULL
    LaneMask lanes;
    unsigned depth;
    bool contiguous;
    Storage storage; // that of the lowest lane
} Span;

// What all lanes of an instruction want to do. next_span takes `lanes` away as it goes.
typedef struct {
    uint64_t addresses[MAX_LANES];
    LaneMask lanes;
    AccessKind kind;
    unsigned size, alignment;
} MemoryRequest;

// The quick case of span.h: whether all lanes of a LOAD, STORE or ATOMIC make one span.
bool try_single_span(const Executor *executor, Span *span);

// Where one lane of a LOAD, STORE or ATOMIC points.
uint64_t lane_address(const Warp *warp, const Instruction *instruction, unsigned lane);

// The request of a LOAD, STORE or ATOMIC.
void make_request(const Executor *executor, AccessKind kind, MemoryRequest *request);
// Finds more lanes that may go ahead, and raises faults for those that may not.
bool next_span(const Executor *executor, MemoryRequest *request, Span *span);

// The bytes of one lane of a span. Only local memory differs from lane to lane.
static inline Storage span_cell(const Executor *executor, const Span *span, unsigned lane) {
    Storage storage = span->storage;
    if (span->object->space == SPACE_LOCAL)
        storage = local_storage(executor->warp->block, span->object,
                                executor->warp->first_thread + lane, span->depth);
    uint32_t offset = span->offsets[lane];
    return (Storage){storage.bytes + offset, storage.definedness + offset, storage.size - offset};
}

// From an address to the end of its object, with no fault and no event. Empty if it is not valid.
Storage peek_memory(const Executor *executor, unsigned lane, uint64_t address);

// For a pointer into another block's shared memory, that block's rank plus 1. Otherwise 0.
unsigned remote_rank(const Launch *launch, const Object *object, uint64_t address);

// The caller adds what is written or found. Every field is named, or the compiler would first clear
// the whole struct, which takes as long as a warp's load.
INLINED Access describe_access(const Executor *executor, const Span *span, AccessKind kind,
                               unsigned size) {
    if (access_writes(kind)) span->object->version++;
    executor->launch->accesses++;
    return (Access){.actor = actor_of(executor, span->lanes),
                    .kind = kind,
                    .object = span->object,
                    .size = size,
                    .offsets = span->offsets,
                    .contiguous = span->contiguous,
                    .owner = span->owner,
                    .bytes = span->storage.bytes,
                    .definedness = span->storage.definedness,
                    .written = {NULL, NULL},
                    .found = {NULL, NULL},
                    .order = WARPSTEP_RELAXED,
                    .scope = 0};
}

INLINED Access describe_write(const Executor *executor, const Span *span, unsigned size,
                              const uint32_t *low, const uint32_t *high) {
    Access access = describe_access(executor, span, ACCESS_WRITE, size);
    access.written[0] = low;
    access.written[1] = high;
    return access;
}

// The low and high halves of what each lane's atomic found in its cell, and left there.
typedef struct {
    uint32_t found[2][MAX_LANES], written[2][MAX_LANES];
} AtomicValues;

INLINED Access describe_atomic(const Executor *executor, const Span *span, AccessKind kind,
                               unsigned size, const AtomicValues *values) {
    Access access = describe_access(executor, span, kind, size);
    for (unsigned half = 0; half < 2; half++) {
        access.written[half] = values->written[half];
        access.found[half] = values->found[half];
    }
    return access;
}

// Tells the observers.
INLINED void announce_access(const Executor *executor, const Span *span, const Access *access) {
    if (UNLIKELY(executor->instruction->flags & POLLS)) span->object->is_polled = true;
    const Machine *machine = executor->launch->machine;
    uint64_t listeners = span->object->space == SPACE_LOCAL    ? machine->access_listeners.local
                         : span->object->space == SPACE_SHARED ? machine->access_listeners.shared
                                                               : machine->access_listeners.global;
    for (; listeners; listeners &= listeners - 1) {
        const Observer *observer = &machine->observers[__builtin_ctzll(listeners)];
        if (observer->access) observer->access(observer->context, access);
    }
}

INLINED void announce_read(const Executor *executor, const Span *span, unsigned size) {
    Access access = describe_access(executor, span, ACCESS_READ, size);
    announce_access(executor, span, &access);
}

// The origin of a value read from memory, or 0 if any byte of it is defined: a word that is partly
// padding, or partly past the end of a string, is not a mistake.
uint8_t origin_in_memory(const Executor *executor, const Span *span, unsigned lane, unsigned size);
// What to put beside the bytes that hold a value with this origin (or 0).
uint8_t stored_definedness(const Executor *executor, uint8_t origin);

// Up to eight bytes, as a number.
INLINED uint64_t read_bytes(const uint8_t *bytes, unsigned size) {
    uint32_t word;
    uint64_t value = 0;
    if (size == sizeof word) return memcpy(&word, bytes, sizeof word), word;
    memcpy(&value, bytes, size);
    return value;
}

// Writes a lane's bytes, and notes if that changed anything that another thread may be polling.
static inline void write_cell(const Executor *executor, Storage cell, uint64_t value,
                              unsigned size) {
    Launch *launch = executor->launch;
    if (launch->config.kernel->polls) launch->changes += memcmp(cell.bytes, &value, size) != 0;
    memcpy(cell.bytes, &value, size);
}

#endif
