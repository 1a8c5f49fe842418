// The calls that a kernel makes to the runtime: malloc and free, and launches of other kernels. A
// launch is only noted here. The runtime runs it once the launching grid has ended.
#include "sim/include/warpstep/runtime_errors.h"
#include "sim/vm/address.h"
#include "sim/vm/heap.h"

// Rows of LAUNCH's operand.
enum { GRID_ROW = 0, BLOCK_ROW = 2, SHARED_ROW = 4, STREAM_ROW = 6, FIRST_ARGUMENT_ROW = 8 };
enum { MAX_DEPTH = 1 << 16, MAX_CHILDREN = 1 << 20 };

static uint64_t allocate_on_heap(const Executor *executor, uint64_t size) {
    Machine *machine = executor->launch->machine;
    Object *heap = memory_object_at(&machine->memory, executor->launch->config.heap);
    bool starts_lap = false;
    uint32_t offset =
        heap ? heap_allocate(heap, size, executor->instruction->site, &starts_lap) : 0;
    if (starts_lap) NOTIFY(machine, object_freed, heap);
    return offset ? heap->address + offset : 0;
}

static void free_on_heap(const Executor *executor, unsigned lane, uint64_t address) {
    if (!address) return;
    Object *heap = memory_object_at(&executor->launch->machine->memory, address);
    Object allocation = {0};
    if (heap && heap->role == ROLE_HEAP) allocation = heap_allocation_at(heap, (uint32_t)address);
    if (allocation.address != address || !(uint32_t)address)
        raise_misuse(executor, LANE_BIT(lane), MISUSE_BAD_FREE, 0);
    else if (allocation.is_freed)
        raise_misuse(executor, LANE_BIT(lane), MISUSE_DOUBLE_FREE, allocation.freed);
    else if (executor->launch->config.heap) // a rehearsal has none, and must change nothing
        heap_release(heap, (uint32_t)address, executor->instruction->site);
}

static uint64_t call(const Executor *executor, unsigned lane, uint64_t argument) {
    Site *failed = &executor->warp->failed_launches[lane];
    cudaError_t error = *failed ? cudaErrorInvalidConfiguration : cudaSuccess;
    switch ((WarpstepRuntimeCall)executor->instruction->variant) {
    case WARPSTEP_MALLOC: return allocate_on_heap(executor, argument);
    case WARPSTEP_FREE: free_on_heap(executor, lane, argument); break;
    case WARPSTEP_NEW_STREAM: return WARPSTEP_FIRST_DEVICE_STREAM + executor->launch->streams++;
    case WARPSTEP_WAIT_FOR_EVENT: executor->launch->orders_all_children = true; break;
    case WARPSTEP_TAKE_ERROR: *failed = 0; return error;
    case WARPSTEP_PEEK_AT_ERROR: return error;
    }
    return 0;
}

void execute_runtime_call(Executor *executor) {
    const Instruction *instruction = executor->instruction;
    FOR_EACH_LANE (lane, executor->lanes)
        write_value(executor->warp, instruction->result, 2, lane,
                    call(executor, lane, warp_read_64(executor->warp, instruction->a, lane)));
}

void execute_space_of(Executor *executor) {
    const Instruction *instruction = executor->instruction;
    FOR_EACH_LANE (lane, executor->lanes) {
        uint64_t address = warp_read_64(executor->warp, instruction->a, lane);
        const Object *object = memory_object_near(&executor->launch->machine->memory, address);
        WarpstepSpace space = !object                                          ? WARPSTEP_GLOBAL
                              : object->space == SPACE_LOCAL                   ? WARPSTEP_LOCAL
                              : object->space == SPACE_CONSTANT                ? WARPSTEP_CONSTANT
                              : object->space != SPACE_SHARED                  ? WARPSTEP_GLOBAL
                              : remote_rank(executor->launch, object, address) ? WARPSTEP_REMOTE
                                                                               : WARPSTEP_SHARED;
        warp_row(executor->warp, instruction->result)[lane] = space;
    }
}

// ---- Launches

static uint64_t launch_operand(const Executor *executor, unsigned lane, Row row) {
    return warp_read_64(executor->warp, executor->instruction->a + row, lane);
}

// Structs are passed as pointers to the compiler's own copies.
static void read_struct(const Executor *executor, unsigned lane, Row row, void *to, size_t size) {
    Storage from = peek_memory(executor, lane, launch_operand(executor, lane, row));
    if (from.size >= size) memcpy(to, from.bytes, size);
}

static bool is_private(const Executor *executor, uint64_t address) {
    const Object *object = memory_object_at(&executor->launch->machine->memory, address);
    return object && (object->space == SPACE_LOCAL || object->space == SPACE_SHARED);
}

// NULL if one of them points to memory that the child cannot reach.
static uint8_t *read_arguments(const Executor *executor, unsigned lane, const Kernel *kernel) {
    uint8_t *arguments = allocate(kernel->argument_bytes, 1);
    Row row = FIRST_ARGUMENT_ROW;
    for (const Parameter *each = kernel->parameters; each != END_OF(kernel->parameters); each++) {
        if (each->is_struct) {
            read_struct(executor, lane, row, arguments + each->offset, each->size);
            row += 2;
            continue;
        }
        if (each->type && each->type->kind == TYPE_POINTER &&
            is_private(executor, launch_operand(executor, lane, row))) {
            free(arguments);
            return NULL;
        }
        for (unsigned done = 0; done < each->size; done += sizeof(uint32_t))
            memcpy(arguments + each->offset + done,
                   &warp_row(executor->warp, executor->instruction->a + row++)[lane],
                   SMALLER(each->size - done, sizeof(uint32_t)));
    }
    return arguments;
}

static bool has_valid_shape(const LaunchConfig *config, uint64_t shared_bytes) {
    Extent grid = config->grid, block = config->block;
    double threads = (double)block.x * block.y * block.z;
    uint32_t limit = config->kernel->max_threads ? config->kernel->max_threads : MAX_BLOCK_THREADS;
    return grid.x && grid.y && grid.z && grid.x <= INT32_MAX && grid.y <= MAX_GRID_HEIGHT &&
           grid.z <= MAX_GRID_HEIGHT && threads >= 1 && threads <= limit &&
           block.z <= MAX_BLOCK_DEPTH && shared_bytes <= DEFAULT_BLOCK_SHARED;
}

// A block has a default stream of its own, and each launch that is to be forgotten has a new one.
static uint64_t stream_of(const Executor *executor, unsigned lane) {
    uint64_t stream = launch_operand(executor, lane, STREAM_ROW);
    const Warp *warp = executor->warp;
    if (stream == WARPSTEP_FORGETFUL_STREAM)
        return WARPSTEP_FIRST_DEVICE_STREAM + executor->launch->streams++;
    return stream >= WARPSTEP_TAIL_STREAM ? stream : ~warp->block->index;
}

static void launch_child(const Executor *executor, unsigned lane) {
    Launch *launch = executor->launch;
    const Instruction *instruction = executor->instruction;
    ChildLaunch child = {{.kernel = &launch->machine->module->kernels[instruction->immediate],
                          .depth = launch->config.depth + 1},
                         stream_of(executor, lane),
                         instruction->site,
                         launch->child_count};
    uint64_t shared_bytes = launch_operand(executor, lane, SHARED_ROW);
    read_struct(executor, lane, GRID_ROW, &child.config.grid, sizeof(Extent));
    read_struct(executor, lane, BLOCK_ROW, &child.config.block, sizeof(Extent));
    if (child.config.depth > MAX_DEPTH || launch->child_count >= MAX_CHILDREN) {
        raise_misuse(executor, LANE_BIT(lane), MISUSE_ENDLESS_LAUNCHES,
                     child.config.depth > MAX_DEPTH ? MAX_DEPTH : MAX_CHILDREN);
    } else if (!has_valid_shape(&child.config, shared_bytes)) {
        executor->warp->failed_launches[lane] = instruction->site;
    } else {
        child.config.dynamic_shared_bytes = (uint32_t)shared_bytes;
        child.config.arguments = read_arguments(executor, lane, child.config.kernel);
        if (!child.config.arguments) {
            raise_misuse(executor, LANE_BIT(lane), MISUSE_PRIVATE_ARGUMENT, 0);
            return;
        }
        arrput(launch->children, child);
        launch->child_count++;
    }
}

void execute_launch(Executor *executor) {
    FOR_EACH_LANE (lane, executor->lanes) launch_child(executor, lane);
}

void report_failed_launches(const Executor *executor) {
    FOR_EACH_LANE (lane, executor->lanes) {
        Site *failed = &executor->warp->failed_launches[lane];
        if (*failed) raise_misuse(executor, LANE_BIT(lane), MISUSE_FAILED_LAUNCH, *failed);
        *failed = 0;
    }
}
