#include "sim/vm/address.h"

#include "sim/vm/cluster.h"
#include "sim/vm/heap.h"

// A process's own memory lies between these slots, whether heap, stack or program. It has 47 bits
// of address on x86-64, and 48 on Arm.
enum { FIRST_HOST_SLOT = 0x5500, END_HOST_SLOT = 0x10000 };

uint64_t lane_address(const Warp *warp, const Instruction *instruction, unsigned lane) {
    uint64_t address = warp_read_64(warp, instruction->a, lane) + (uint64_t)instruction->immediate;
    if (!(instruction->flags & HAS_INDEX)) return address;
    uint32_t index = warp_row(warp, instruction->b)[lane];
    uint64_t wide = instruction->flags & UNSIGNED_INDEX ? index : (uint64_t)(int64_t)(int32_t)index;
    return address + wide * instruction->scale;
}

void execute_local_address(Executor *executor) {
    Warp *warp = executor->warp;
    const Instruction *instruction = executor->instruction;
    uint64_t address = executor->launch->machine->module->objects[instruction->immediate].address;
    FOR_EACH_LANE (lane, executor->lanes) {
        uint64_t depth = arrlenu(warp->frames[lane]);
        write_value(warp, instruction->result, 2, lane, address + (depth << CALL_DEPTH_SHIFT));
    }
}

void make_request(const Executor *executor, AccessKind kind, MemoryRequest *request) {
    request->lanes = executor->lanes;
    request->kind = kind;
    request->size = executor->instruction->size;
    request->alignment = executor->instruction->alignment;
    FOR_EACH_LANE (lane, executor->lanes)
        request->addresses[lane] = lane_address(executor->warp, executor->instruction, lane);
}

typedef struct {
    Object *object;
    unsigned depth;
    int64_t offset;
    Storage storage;
    unsigned rank; // as remote_rank gives it
    Block *owner;  // the block of that rank; if it is not there, `absence` says why
    Misuse absence;
} Target;

unsigned remote_rank(const Launch *launch, const Object *object, uint64_t address) {
    if (object->space != SPACE_SHARED || cluster_size(&launch->config) == 1) return 0;
    uint64_t rank =
        (address - object->address + (1 << WARPSTEP_RANK_SHIFT) / 2) >> WARPSTEP_RANK_SHIFT;
    return rank <= 2 * MAX_CLUSTER_BLOCKS ? (unsigned)rank : 0;
}

static Target find_target(const Executor *executor, unsigned lane, uint64_t address) {
    const Memory *memory = &executor->launch->machine->memory;
    Target target = {.object = memory_object_at(memory, address)};
    if (!target.object) target.object = memory_object_near(memory, address);
    if (!target.object) return target;
    target.offset = (int64_t)(address - target.object->address);
    if (target.object->space == SPACE_LOCAL && target.offset > 0) {
        uint64_t depth = ((uint64_t)target.offset + MAX_LOCAL_BYTES) >> CALL_DEPTH_SHIFT;
        if (depth <= arrlenu(executor->warp->frames[lane])) target.depth = (unsigned)depth;
        target.offset -= (int64_t)target.depth << CALL_DEPTH_SHIFT;
    }
    target.rank = remote_rank(executor->launch, target.object, address);
    if (target.rank) {
        target.offset -= (int64_t)target.rank << WARPSTEP_RANK_SHIFT;
        target.owner = find_cluster_block(executor->warp->block, target.rank - 1, &target.absence);
        if (!target.owner) return target;
    }
    target.storage =
        block_storage(target.owner ? target.owner : executor->warp->block, target.object,
                      executor->warp->first_thread + lane, target.depth);
    return target;
}

Storage peek_memory(const Executor *executor, unsigned lane, uint64_t address) {
    Target target = find_target(executor, lane, address);
    if ((uint64_t)target.offset >= target.storage.size) return (Storage){0};
    return (Storage){target.storage.bytes + target.offset,
                     target.storage.definedness + target.offset,
                     target.storage.size - target.offset};
}

enum { NO_FAULT = -1 };

// The heap is one object, but an access must stay within one of its allocations.
static int judge_in_heap(const MemoryRequest *request, uint64_t address, const Target *target) {
    Object allocation = heap_allocation_at(target->object, target->offset);
    if (allocation.is_freed && address - allocation.address < allocation.size)
        return FAULT_USE_AFTER_FREE;
    bool is_inside = address >= allocation.address &&
                     address - allocation.address + request->size <= allocation.size;
    return is_inside ? NO_FAULT : FAULT_OUT_OF_BOUNDS;
}

static int judge(const MemoryRequest *request, uint64_t address, const Target *target) {
    if (!target->object) {
        bool is_host = address >> 32 >= FIRST_HOST_SLOT && address >> 32 < END_HOST_SLOT;
        return is_host ? FAULT_HOST_POINTER : FAULT_WILD_POINTER;
    }
    if (target->object->is_freed) return FAULT_USE_AFTER_FREE;
    if (request->alignment && address % request->alignment) return FAULT_MISALIGNED;
    if (target->rank && !target->owner) return FAULT_FATAL_MISUSE;
    if (target->object->role == ROLE_HEAP) return judge_in_heap(request, address, target);
    if (target->offset < 0 || (uint64_t)target->offset + request->size > target->storage.size)
        return FAULT_OUT_OF_BOUNDS;
    bool writes = request->kind != ACCESS_READ && request->kind != ACCESS_ATOMIC_READ;
    return writes && target->object->space == SPACE_CONSTANT ? FAULT_WRITE_TO_CONSTANT : NO_FAULT;
}

// The lowest lane may go ahead. Usually all the others are inside the same storage, and then they
// need no look-up of their own.
static bool take_all_lanes(const MemoryRequest *request, const Target *first, Span *span) {
    unsigned lowest = lowest_lane(request->lanes);
    uint64_t start = request->addresses[lowest] - (uint64_t)first->offset;
    uint64_t last = first->storage.size - request->size, gaps = 0;
    uint64_t misalignment = request->alignment ? request->alignment - 1 : 0;
    FOR_EACH_LANE (lane, request->lanes) {
        uint64_t offset = request->addresses[lane] - start;
        if (offset > last || offset & misalignment) return false;
        span->offsets[lane] = (uint32_t)offset;
        gaps |= offset ^ ((uint64_t)first->offset + (lane - lowest) * request->size);
    }
    span->lanes = request->lanes;
    span->contiguous = !gaps;
    return true;
}

// Gathers the lanes that fare as the lowest does, and returns how that is.
static int gather_alike(const Executor *executor, const MemoryRequest *request, Span *span,
                        Target *first) {
    unsigned lowest = lowest_lane(request->lanes);
    *first = find_target(executor, lowest, request->addresses[lowest]);
    int verdict = judge(request, request->addresses[lowest], first);
    *span = (Span){.object = first->object,
                   .owner = first->owner,
                   .depth = first->depth,
                   .storage = first->storage,
                   .contiguous = true};
    if (verdict == NO_FAULT && !first->depth && first->object->role != ROLE_HEAP &&
        take_all_lanes(request, first, span))
        return verdict;
    FOR_EACH_LANE (lane, request->lanes) {
        Target target = find_target(executor, lane, request->addresses[lane]);
        if (target.object != first->object || target.depth != first->depth ||
            target.rank != first->rank ||
            judge(request, request->addresses[lane], &target) != verdict)
            continue;
        span->lanes |= LANE_BIT(lane);
        span->offsets[lane] = (uint32_t)target.offset;
        span->contiguous &=
            target.offset == first->offset + (int64_t)(lane - lowest) * request->size;
    }
    return verdict;
}

bool next_span(const Executor *executor, MemoryRequest *request, Span *span) {
    while (request->lanes && executor->launch->state != LAUNCH_FAILED) {
        Target first;
        int verdict = gather_alike(executor, request, span, &first);
        request->lanes &= ~span->lanes;
        if (verdict == NO_FAULT) return true;
        Object allocation;
        if (first.object && first.object->role == ROLE_HEAP) {
            allocation = heap_allocation_at(first.object, first.offset);
            first.offset -= (int64_t)(allocation.address - first.object->address);
            first.object = &allocation;
        }
        raise_fault(executor->launch,
                    (Fault){.kind = verdict,
                            .actor = actor_of(executor, span->lanes),
                            .access = request->kind,
                            .object = first.object,
                            .address = request->addresses[lowest_lane(span->lanes)],
                            .offset = first.offset,
                            .size = request->size,
                            .misuse = first.absence,
                            .number = first.rank - 1,
                            .alignment = request->alignment});
    }
    return false;
}

uint8_t origin_in_memory(const Executor *executor, const Span *span, unsigned lane, unsigned size) {
    const uint8_t *definedness = span_cell(executor, span, lane).definedness;
    if (definedness[0] == DEFINED || memchr(definedness, DEFINED, size)) return 0;
    if (definedness[0] != NEVER_WRITTEN) return definedness[0];
    Origin origin = {
        .kind = ORIGIN_MEMORY, .object = span->object->id, .offset = span->offsets[lane]};
    return new_origin(executor, lane, origin);
}

uint8_t stored_definedness(const Executor *executor, uint8_t origin) {
    if (!origin) return DEFINED;
    return origins_stored(&executor->launch->machine->origins, origin, executor->instruction->site);
}
