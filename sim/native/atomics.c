// Atomics of generated code. They need no atomic instruction of the CPU's: shared memory is one
// worker's alone, and in global memory only the worker with the earliest block may do them.
#include "sim/native/worker.h"

#include "sim/vm/address.h"
#include "sim/vm/atomic.h"

enum { MOST_DEFERRED = 1024 };

// `found` gets the old values, low halves and then high ones, unless it is NULL.
typedef struct {
    uint8_t *bytes;
    LaneMask lanes;
    const uint32_t *offsets, *values[2];
    uint32_t *found[2];
    bool is_shared;
} Operands;

INLINED void update_cells(WarpstepAtomic operation, unsigned size, Operands given) {
    FOR_EACH_LANE (lane, given.lanes) {
        uint64_t old = 0, value = given.values[0][lane];
        uint8_t *cell = given.bytes + given.offsets[lane];
        if (size > sizeof(uint32_t)) value |= (uint64_t)given.values[1][lane] << 32;
        memcpy(&old, cell, size);
        value = atomic_combine(operation, size, given.is_shared, old, value);
        memcpy(cell, &value, size);
        if (given.found[0]) given.found[0][lane] = (uint32_t)old;
        if (given.found[0] && size > sizeof(uint32_t)) given.found[1][lane] = (uint32_t)(old >> 32);
    }
}

// Counting is by far the commonest use, so it gets a copy of the loop to itself.
static void update(const Instruction *atomic, Operands given) {
    if (atomic->size > sizeof(uint32_t))
        update_cells(atomic->variant, sizeof(uint64_t), given);
    else if (atomic->variant == WARPSTEP_ATOMIC_ADD && !given.found[0])
        FOR_EACH_LANE (lane, given.lanes)
            *(uint32_t *)(given.bytes + given.offsets[lane]) += given.values[0][lane];
    else
        update_cells(atomic->variant, sizeof(uint32_t), given);
}

void apply_deferred_atomics(Worker *worker) {
    for (const AtomicUpdate *each = worker->deferred, *end = END_OF(each); each < end; each++)
        update(each->instruction, (Operands){each->bytes, each->lanes, each->offsets,
                                             .values = {each->values[0], each->values[1]}});
    if (worker->deferred) arrsetlen(worker->deferred, 0);
}

static void defer(Worker *worker, const Instruction *atomic, Operands given, size_t row_bytes) {
    AtomicUpdate *later = arraddnptr(worker->deferred, 1);
    later->instruction = atomic;
    later->bytes = given.bytes;
    later->lanes = given.lanes;
    memcpy(later->offsets, given.offsets, row_bytes);
    for (unsigned i = 0; i < rows_for_bytes(atomic->size) && given.values[i]; i++)
        memcpy(later->values[i], given.values[i], row_bytes);
}

// Not if the kernel also loads or stores there, since it could then see the delay.
static bool may_defer(Worker *worker, const Object *object) {
    return !worker->context.windows[object->address >> 32].bytes &&
           arrlen(worker->deferred) < MOST_DEFERRED && !is_earliest(worker);
}

// Only updates of one object, which leave each cell as defined as it was.
bool update_atomically(Worker *worker, Group *group, const Instruction *atomic, LaneMask lanes) {
    Warp *warp = group->warp;
    const Executor *executor = aim_executor(worker, group, atomic, lanes);
    Span span;
    if (atomic->variant < WARPSTEP_ATOMIC_ADD || atomic->size < sizeof(uint32_t) ||
        !try_single_span(executor, &span) || span.object->space == SPACE_LOCAL ||
        span.object->space == SPACE_CONSTANT)
        return false;
    Operands given = {span.storage.bytes, span.lanes, span.offsets,
                      .values = {warp_row(warp, atomic->c), warp_row(warp, atomic->c + 1)},
                      .is_shared = span.object->space == SPACE_SHARED};
    if (!worker->pool->range.code->ignores_result[atomic - worker->launch.config.kernel->code]) {
        given.found[0] = warp_row(warp, atomic->result);
        given.found[1] = warp_row(warp, atomic->result + 1);
    }
    if (!given.is_shared && worker->atomic_object != span.object) {
        note_use(worker, span.object, true, true);
        worker->atomic_object = span.object;
    }
    if (!given.is_shared && !given.found[0] && may_defer(worker, span.object))
        defer(worker, atomic, given, warp->size * sizeof(uint32_t));
    else if (given.is_shared || wait_for_earlier_blocks(worker))
        update(atomic, given);
    return true;
}
