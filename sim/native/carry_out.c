// The instructions that generated code leaves to its worker. The usual cases are done here, lane by
// lane. Anything doubtful goes on to the interpreter, which alone decides what is a fault.
#include "sim/native/worker.h"

#include "sim/vm/execute.h"

enum { LONGEST_COPY = 1 << 12 };

typedef struct {
    Worker *worker;
    Group *group;
    const Instruction *instruction;
    LaneMask lanes;
    size_t row_length;
} Task;

static uint32_t *row_of(const Task *task, Row row) {
    return task->group->registers + row * task->row_length;
}

static uint64_t lane_value(const Task *task, Row row, unsigned rows, unsigned lane) {
    return row_of(task, row)[lane] | (rows > 1 ? (uint64_t)row_of(task, row + 1)[lane] << 32 : 0);
}

static void set_result(const Task *task, unsigned rows, unsigned lane, uint64_t value) {
    row_of(task, task->instruction->result)[lane] = (uint32_t)value;
    if (rows > 1) row_of(task, task->instruction->result + 1)[lane] = (uint32_t)(value >> 32);
}

INLINED uint64_t address_of(const Task *task, unsigned lane) {
    const Instruction *access = task->instruction;
    uint32_t index = row_of(task, access->b)[lane];
    int64_t wide = access->flags & UNSIGNED_INDEX ? (int64_t)index : (int32_t)index;
    return lane_value(task, access->a, 2, lane) + (uint64_t)access->immediate +
           (uint64_t)wide * access->scale;
}

static void open_window(Worker *worker, Object *object, Window *window, bool writes) {
    if (writes && object->space == SPACE_CONSTANT) return;
    // From now on the block could see whether its own atomics have been done.
    if (arrlen(worker->deferred)) wait_for_earlier_blocks(worker);
    Storage storage = block_storage(worker->block, object, 0, 0);
    if (!storage.size) return;
    arrput(worker->open_windows, (uint32_t)(object->address >> 32));
    window->bytes = storage.bytes;
    *(writes ? &window->writable : &window->readable) = storage.size;
    if (object->space != SPACE_SHARED && note_use(worker, object, !writes, writes))
        window->definedness = storage.definedness;
}

// Some bytes of one lane's. In local memory, `bytes` is NULL.
typedef struct {
    uint8_t *bytes, *definedness;
    size_t offset;
} Location;

static bool locate(const Task *task, uint64_t address, uint64_t size, unsigned alignment,
                   bool writes, Location *location) {
    Worker *worker = task->worker;
    Object *object = memory_object_at(&worker->machine.memory, address);
    uint32_t offset = (uint32_t)address;
    if (!object || (alignment && offset & (alignment - 1))) return false;
    if (object->space == SPACE_LOCAL) {
        size_t start = object->declaration->offset;
        *location = (Location){.offset = start + offset};
        return offset + size <= object->size &&
               start + object->size <= worker->launch.config.kernel->local_bytes;
    }
    Window *window = &worker->context.windows[address >> 32];
    const uint64_t *open_size = writes ? &window->writable : &window->readable;
    if (!*open_size) open_window(worker, object, window, writes);
    *location = (Location){window->bytes, window->definedness, offset};
    return *open_size && offset + size <= *open_size;
}

static unsigned width_of(const Task *task) { return task->worker->pool->range.code->width; }

static void read_bytes(const Task *task, unsigned lane, Location from, void *bytes, size_t size) {
    if (from.bytes)
        memcpy(bytes, from.bytes + from.offset, size);
    else
        read_local(task->group, width_of(task), lane, from.offset, bytes, size);
}

static void write_bytes(const Task *task, unsigned lane, Location to, const void *bytes,
                        size_t size) {
    if (to.bytes)
        memcpy(to.bytes + to.offset, bytes, size);
    else
        write_local(task->group, width_of(task), lane, to.offset, bytes, size);
    if (to.definedness) memset(to.definedness + to.offset, DEFINED, size);
}

static bool load_or_store(const Task *task) {
    const Instruction *access = task->instruction;
    bool writes = access->opcode == OP_STORE;
    unsigned rows = rows_for_bytes(access->size);
    Location locations[MAX_LANES];
    FOR_EACH_LANE (lane, task->lanes)
        if (!locate(task, address_of(task, lane), access->size, access->alignment, writes,
                    &locations[lane]))
            return false;
    FOR_EACH_LANE (lane, task->lanes) {
        uint64_t value = writes ? lane_value(task, access->c, rows, lane) : 0;
        if (writes) {
            write_bytes(task, lane, locations[lane], &value, access->size);
        } else {
            read_bytes(task, lane, locations[lane], &value, access->size);
            set_result(task, rows, lane, value);
        }
    }
    return true;
}

static bool copy_or_fill(const Task *task) {
    const Instruction *instruction = task->instruction;
    bool copies = instruction->opcode == OP_COPY;
    const uint32_t *sizes = row_of(task, instruction->c);
    Location to[MAX_LANES], from[MAX_LANES];
    FOR_EACH_LANE (lane, task->lanes)
        if (sizes[lane] > LONGEST_COPY ||
            !locate(task, lane_value(task, instruction->a, 2, lane), sizes[lane],
                    instruction->alignment, true, &to[lane]) ||
            (copies && !locate(task, lane_value(task, instruction->b, 2, lane), sizes[lane],
                               instruction->variant, false, &from[lane])))
            return false;
    uint8_t bytes[LONGEST_COPY];
    FOR_EACH_LANE (lane, task->lanes) {
        const size_t size = sizes[lane];
        memset(bytes, copies ? 0 : (uint8_t)row_of(task, instruction->b)[lane], size);
        if (copies) read_bytes(task, lane, from[lane], bytes, size);
        write_bytes(task, lane, to[lane], bytes, size);
    }
    return true;
}

// A local variable starts as zeros, as in the interpreter.
static bool clear_local_object(const Task *task) {
    uint64_t address = lane_value(task, task->instruction->a, 2, lowest_lane(task->lanes));
    const Object *object = memory_object_at(&task->worker->machine.memory, address);
    Location start;
    if (!locate(task, object->address, object->size, 1, true, &start)) return false;
    unsigned width = width_of(task);
    if (task->lanes == task->group->present && (start.offset | object->size) % LOCAL_WORD == 0) {
        memset(local_byte(task->group, width, 0, start.offset), 0, object->size * width);
        return true;
    }
    FOR_EACH_LANE (lane, task->lanes)
        for (size_t offset = start.offset; offset < start.offset + object->size; offset++)
            *local_byte(task->group, width, lane, offset) = 0;
    return true;
}

// Whether every lane that these would wait for is among them, with the same mask.
static bool all_have_arrived(const Task *task) {
    const Instruction *collective = task->instruction;
    if (collective->flags & AMONG_ACTIVE) return true;
    LaneMask live = task->group->present & ~task->group->exited;
    for (LaneMask rest = task->lanes, party; rest; rest &= ~party) {
        LaneMask mask = lane_value(task, collective->a, 2, lowest_lane(rest));
        party = mask & live;
        if (party & ~rest || !has_lane(party, lowest_lane(rest))) return false;
        FOR_EACH_LANE (lane, collective->flags & FIXED_OPERAND ? 0 : party)
            if (lane_value(task, collective->a, 2, lane) != mask) return false;
    }
    return true;
}

static bool meet(const Task *task) {
    if (!all_have_arrived(task)) return false;
    Warp *warp = task->group->warp;
    warp->live = task->group->present & ~task->group->exited;
    warp->path_count = 0;
    interpret_instruction(task->worker, task->group, task->instruction, task->lanes);
    return true;
}

static bool carry_out_simply(const Task *task) {
    switch (task->instruction->opcode) {
    case OP_LOAD:
    case OP_STORE: return load_or_store(task);
    case OP_COPY:
    case OP_FILL: return copy_or_fill(task);
    case OP_UNDEFINE_MEMORY: return clear_local_object(task);
    case OP_ATOMIC:
        return update_atomically(task->worker, task->group, task->instruction, task->lanes);
    default: return false;
    }
}

bool carry_out(NativeContext *context, Group *group, uint32_t pc, LaneMask lanes) {
    Worker *worker = (Worker *)context;
    Task task = {worker, group, &worker->launch.config.kernel->code[pc], lanes, group->warp->size};
    if (worker->launch.state == LAUNCH_FAILED) return false;
    if (task.instruction->opcode == OP_COLLECTIVE || task.instruction->opcode == OP_MMA)
        return meet(&task);
    if (!carry_out_simply(&task)) interpret_instruction(worker, group, task.instruction, lanes);
    return true;
}
