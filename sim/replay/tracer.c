#include "sim/replay/tracer.h"

#include "sim/inspect/inspect.h"

// On a GPU the recorder sees only the host's launches. So the launches that a kernel makes count as
// part of the host's: their writes are its writes, and their barriers are left out.
typedef struct {
    uint32_t key; // Operation.sequence
    uint64_t number;
    uint64_t unfinished; // grids: its own, and those of its descendants
    bool in_default_stream;
} HostLaunch;

// An allocation that a running launch has written.
typedef struct {
    uint64_t launch; // its number
    const Object *object;
    Array *parts;  // stb_ds array, as named by the first of its writers to end
    bool *written; // stb_ds array by byte, as far as a trace can reach; only off the default stream
} Output;

struct Tracer {
    struct trace *trace;
    HostLaunch *launches; // stb_ds hash map
    Output *outputs;
};

uint64_t trace_add_config(struct trace *trace, const LaunchConfig *config) {
    Extent grid = config->grid, block = config->block;
    return trace_add_launch(trace, config->kernel->name, (uint32_t[]){grid.x, grid.y, grid.z},
                            (uint32_t[]){block.x, block.y, block.z});
}

uint64_t trace_allocation_of(const Machine *machine, uint32_t object) {
    return machine->memory.objects[object]->number;
}

// On a GPU the recorder cannot come between the nodes of a graph, so neither trace has them.
bool trace_lists(const Operation *launch) { return !launch->is_graph_node && !launch->ancestor; }

void tracer_note_launch(void *context, const LaunchConfig *config) {
    Tracer *tracer = context;
    const Operation *operation = config->operation;
    if (!trace_lists(operation)) return;
    HostLaunch launch = {operation->sequence, trace_add_config(tracer->trace, config), 1,
                         operation->stream == DEFAULT_STREAM};
    hmputs(tracer->launches, launch);
}

// NULL if the grid is not traced.
static HostLaunch *host_launch_of(Tracer *tracer, const Launch *grid) {
    const Operation *operation = grid->config.operation;
    uint32_t sequence = operation->ancestor ? operation->ancestor : operation->sequence;
    return hmgetp_null(tracer->launches, sequence);
}

// The one type of all of an element's cells; plain words if they differ or leave gaps.
static enum trace_type flat_type(const Array *array) {
    uint64_t cells = type_cell_count(array->element), size = array->element->size;
    enum trace_type type = type_in_trace(array_cell(array, 0).type);
    bool is_even = cells * trace_type_size(type) == size;
    for (uint64_t i = 1; is_even && i < cells; i++)
        is_even = type_in_trace(array_cell(array, i).type) == type;
    return is_even ? type : size % 4 == 0 ? TRACE_U32 : TRACE_U8;
}

static void fill_row(struct trace_row *row, const Array *parts, Storage storage) {
    trace_fill_row(row, storage.bytes);
    size_t size = trace_type_size(row->type);
    for (size_t i = 0; i < row->cell_count; i++) {
        for (ptrdiff_t j = 0; j < arrlen(parts); j++) {
            const Array *part = &parts[j];
            if (array_contains(part, part->object, i * size) &&
                array_cell(part, array_cell_at(part, i * size)).type->kind == TYPE_POINTER)
                row->cells[i].state = TRACE_ADDRESS;
        }
        for (size_t byte = i * size; byte < (i + 1) * size; byte++)
            if (storage.definedness[byte] != DEFINED) row->cells[i].state = TRACE_UNDEFINED;
    }
}

static void add_shared_rows(void *context, const Block *block) {
    Tracer *tracer = context;
    const Launch *launch = block->launch;
    if (!trace_lists(launch->config.operation)) return;
    const Machine *machine = launch->machine;
    uint64_t number = host_launch_of(tracer, launch)->number;
    const Instruction *barrier = block_full_barrier(block);
    if (barrier->opcode != OP_BARRIER) return;
    bool is_recorded = trace_add_barrier(tracer->trace, number, block->index);
    const uint32_t *objects = launch->config.kernel->shared_objects;
    for (ptrdiff_t i = 0; i < arrlen(objects); i++) {
        const Object *object = machine->memory.objects[objects[i]];
        Storage storage = block_storage(block, object, 0, 0);
        if (storage.size > 0 && storage.size <= sizeof(uint64_t) &&
            storage.definedness[0] == DEFINED) {
            uint64_t bits = 0;
            memcpy(&bits, storage.bytes, storage.size);
            trace_note_scalar(tracer->trace, number, block->index, bits);
        }
        if (!is_recorded) continue;
        Array *parts = object_arrays(machine, launch, object);
        Place place = machine_place(machine, object->declaration->declared);
        struct trace_array array = {parts->name.text, place.file ? place.file : "",
                                    (uint32_t)place.line, flat_type(parts),
                                    object->declaration->is_dynamic};
        struct trace_row *row =
            trace_add_shared(tracer->trace, number, block->index,
                             (uint32_t)machine_place(machine, barrier->site).line, array,
                             storage.size / trace_type_size(array.type));
        if (row) fill_row(row, parts, storage);
        arrfree(parts);
    }
}

static Output *find_output(Tracer *tracer, const HostLaunch *launch, const Object *object) {
    ptrdiff_t at = 0;
    for (; at < arrlen(tracer->outputs); at++)
        if (tracer->outputs[at].launch == launch->number && tracer->outputs[at].object == object)
            return &tracer->outputs[at];
    Output output = {.launch = launch->number, .object = object};
    if (!launch->in_default_stream) {
        size_t size = SMALLER(object->size, tracer->trace->limits.cells * sizeof(uint64_t));
        memset(arraddnptr(output.written, size), false, size);
    }
    arrput(tracer->outputs, output);
    return &arrlast(tracer->outputs);
}

static void note_access(void *context, const Access *access) {
    if (!access_writes(access->kind) || access->object->declaration ||
        access->object->role != ROLE_BUFFER)
        return;
    const HostLaunch *launch = host_launch_of(context, access->actor.warp->block->launch);
    if (!launch) return;
    Output *output = find_output(context, launch, access->object);
    if (!output->written) return;
    FOR_EACH_LANE (lane, access->actor.lanes)
        if (access->offsets[lane] + access->size <= arrlenu(output->written))
            memset(output->written + access->offsets[lane], true, access->size);
}

static void add_buffer_row(Tracer *tracer, const Machine *machine, const Output *output) {
    const Object *object = output->object;
    const Array *parts = output->parts;
    enum trace_type type = flat_type(parts);
    for (ptrdiff_t i = 0; i < arrlen(parts); i++)
        if (flat_type(&parts[i]) != type || parts[i].offset % trace_type_size(type))
            type = object->size % 4 == 0 ? TRACE_U32 : TRACE_U8;
    struct trace_row *row =
        trace_add_buffer(tracer->trace, output->launch, trace_allocation_of(machine, object->id),
                         parts->name.text, type, object->size / trace_type_size(type));
    if (row) fill_row(row, parts, (Storage){object->bytes, object->definedness, object->size});
    // Another stream may or may not have got to the other cells yet.
    for (size_t i = 0; row && output->written && i < row->cell_count; i++)
        if (!output->written[i * trace_type_size(type)]) row->cells[i].state = TRACE_UNORDERED;
}

static void output_free(Output *output) {
    arrfree(output->parts);
    arrfree(output->written);
}

static int by_allocation(const void *a, const void *b) {
    return (int)((const Output *)a)->object->id - (int)((const Output *)b)->object->id;
}

static void add_buffer_rows(Tracer *tracer, const Machine *machine, uint64_t launch) {
    if (!tracer->outputs) return;
    qsort(tracer->outputs, arrlenu(tracer->outputs), sizeof(Output), by_allocation);
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(tracer->outputs); i++) {
        Output output = tracer->outputs[i];
        if (output.launch != launch) {
            tracer->outputs[kept++] = output;
            continue;
        }
        if (!output.object->is_freed) add_buffer_row(tracer, machine, &output);
        output_free(&output);
    }
    arrsetlen(tracer->outputs, kept);
}

static void end_grid(void *context, const Launch *grid) {
    Tracer *tracer = context;
    HostLaunch *launch = host_launch_of(tracer, grid);
    if (!launch) return;
    for (Output *output = tracer->outputs; output != END_OF(tracer->outputs); output++)
        if (output->launch == launch->number && !output->parts && !output->object->is_freed)
            output->parts = object_arrays(grid->machine, grid, output->object);
    launch->unfinished += arrlenu(grid->children) - 1;
    if (!launch->unfinished || grid->state != LAUNCH_FINISHED)
        add_buffer_rows(tracer, grid->machine, launch->number);
}

Tracer *tracer_attach(Machine *machine, struct trace *trace) {
    Tracer *tracer = allocate(1, sizeof *tracer);
    tracer->trace = trace;
    machine_observe(machine, (Observer){.context = tracer,
                                        .access = note_access,
                                        .barrier = add_shared_rows,
                                        .launch_end = end_grid});
    return tracer;
}

void tracer_free(Tracer *tracer) {
    if (!tracer) return;
    for (ptrdiff_t i = 0; i < arrlen(tracer->outputs); i++) output_free(&tracer->outputs[i]);
    arrfree(tracer->outputs);
    hmfree(tracer->launches);
    free(tracer);
}
