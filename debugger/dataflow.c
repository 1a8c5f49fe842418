// Beside each register of each thread stands the list of events that its value came from. A load
// starts a list, arithmetic joins its operands' lists, and a store becomes an event that keeps one.
#include "debugger/dataflow.h"

#include "debugger/activity.h"

enum { NO_SOURCES = 0, MAX_SOURCES = 64, MAX_EVENTS = 1 << 19, MAX_DEPTH = 8 };

typedef enum { PASSES_ON, ACCUMULATES, IS_SHUFFLED } VariableRole;

typedef struct {
    VariableRole role;
    size_t variable;
} RowRole;

typedef struct {
    uint32_t thread, object, word;
} LocalWord;

typedef struct {
    Dataflow *flow;
    const Kernel *kernel;
    uint64_t move;
    RowRole *roles;      // by row
    uint32_t *registers; // by thread and row: a list
    struct {
        LocalWord key;
        uint32_t value;
    } *locals;
    uint32_t stored[MAX_LANES]; // the sources of what the present instruction stores
} Follower;

// ---- Lists

static uint32_t list_of_one(Dataflow *flow, uint32_t event) {
    arrput(flow->lists, 1);
    arrput(flow->lists, event);
    return (uint32_t)arrlen(flow->lists) - 2;
}

// Lists are in rising order, so this is a merge. It runs from the end, to keep the latest.
static uint32_t join(Dataflow *flow, uint32_t a, uint32_t b) {
    if (a == NO_SOURCES || b == NO_SOURCES || a == b) return a == NO_SOURCES ? b : a;
    const uint32_t *lists = flow->lists;
    uint32_t merged[MAX_SOURCES], count = 0;
    for (uint32_t i = lists[a], j = lists[b]; (i > 0 || j > 0) && count < MAX_SOURCES;) {
        uint32_t latest = LARGER(i > 0 ? lists[a + i] : 0, j > 0 ? lists[b + j] : 0);
        merged[count++] = latest;
        i -= i > 0 && lists[a + i] == latest;
        j -= j > 0 && lists[b + j] == latest;
    }
    uint32_t list = (uint32_t)arrlen(flow->lists);
    arrput(flow->lists, count);
    while (count-- > 0) arrput(flow->lists, merged[count]);
    return list;
}

const uint32_t *event_sources(const Dataflow *flow, const FlowEvent *event, size_t *count) {
    *count = flow->lists[event->sources];
    return &flow->lists[event->sources + 1];
}

// Returns a list of the event alone.
static uint32_t add_event(Follower *follower, FlowEvent event) {
    Dataflow *flow = follower->flow;
    if (arrlen(flow->events) >= MAX_EVENTS) return NO_SOURCES;
    event.move = follower->move;
    arrput(flow->events, event);
    return list_of_one(flow, (uint32_t)arrlen(flow->events) - 1);
}

// ---- The variables that are worth a picture

// Whether the instruction uses `row`, itself or through others on its line.
static bool depends_on(const Kernel *kernel, const Instruction *instruction, Row row, int depth) {
    if (!instruction || has_property(instruction, ADDRESS_IN_A) || depth > MAX_DEPTH) return false;
    for (unsigned i = 0; i < OPERAND_COUNT; i++) {
        RowRange operand = operand_of(instruction, i);
        if (operand.count == 0) continue;
        uint32_t pc = (uint32_t)(instruction - kernel->code);
        if (operand.first == row ||
            depends_on(kernel, producer_of(kernel, operand.first, pc), row, depth + 1))
            return true;
    }
    return false;
}

static bool accumulates(const Kernel *kernel, const Loop *loop, const Variable *variable) {
    for (uint32_t pc = loop->code.first; pc < loop->code.end; pc++)
        if (result_rows(&kernel->code[pc]) && kernel->code[pc].result == variable->row &&
            depends_on(kernel, &kernel->code[pc], variable->row, 0))
            return true;
    return false;
}

static const Variable *shuffled_variable(const Kernel *kernel, const Instruction *instruction) {
    for (Row row = instruction->b; instruction; row = instruction ? instruction->a : 0) {
        uint32_t pc = (uint32_t)(instruction - kernel->code);
        const Variable *variable = variable_in_row(kernel, row, pc);
        if (variable) return variable;
        instruction = producer_of(kernel, row, pc);
    }
    return NULL;
}

static void give_role(RowRole *roles, const Kernel *kernel, const Variable *variable,
                      VariableRole role) {
    if (variable && variable->type && type_is_scalar(variable->type) &&
        variable->type->kind != TYPE_POINTER)
        roles[variable->row] = (RowRole){role, (size_t)(variable - kernel->variables)};
}

static RowRole *find_roles(const Kernel *kernel) {
    RowRole *roles = allocate(kernel->row_count, sizeof *roles);
    for (const Loop *loop = kernel->loops; loop < END_OF(kernel->loops); loop++)
        for (ptrdiff_t i = 0; i < arrlen(loop->changed_variables); i++) {
            const Variable *variable = &kernel->variables[loop->changed_variables[i]];
            if (accumulates(kernel, loop, variable))
                give_role(roles, kernel, variable, ACCUMULATES);
        }
    for (const Instruction *each = kernel->code; each < END_OF(kernel->code); each++)
        if (each->opcode == OP_COLLECTIVE && each->variant >= WARPSTEP_SHUFFLE_INDEX &&
            each->variant <= WARPSTEP_SHUFFLE_XOR)
            give_role(roles, kernel, shuffled_variable(kernel, each), IS_SHUFFLED);
    return roles;
}

// ---- Registers

static uint32_t *register_list(const Follower *follower, unsigned thread, Row row) {
    return &follower->registers[(size_t)thread * follower->kernel->row_count + row];
}

static uint32_t operand_list(Follower *follower, unsigned thread, const Instruction *instruction,
                             unsigned index) {
    RowRange operand = operand_of(instruction, index);
    return operand.count ? *register_list(follower, thread, operand.first) : NO_SOURCES;
}

// A counter is an accumulator too, but nothing from memory ever reaches it, so it makes no event.
static void set_result(Follower *follower, unsigned thread, const Instruction *instruction,
                       uint32_t sources) {
    RowRole role = follower->roles[instruction->result];
    if (role.role == IS_SHUFFLED || (role.role == ACCUMULATES && sources != NO_SOURCES))
        sources = add_event(follower, (FlowEvent){EVENT_ASSIGNMENT, thread, .holder = role.variable,
                                                  .sources = sources});
    for (unsigned i = 0; i < result_rows(instruction); i++)
        *register_list(follower, thread, instruction->result + i) = sources;
}

static bool is_followed(const Follower *follower, const Actor *actor) {
    return actor->warp->block->index == follower->flow->block;
}

static void see_instruction(void *context, const Actor *actor) {
    Follower *follower = context;
    const Instruction *instruction = actor->instruction;
    if (!is_followed(follower, actor) || instruction->opcode == OP_COLLECTIVE) return;
    bool uses_memory = has_property(instruction, ADDRESS_IN_A);
    FOR_EACH_LANE (lane, actor->lanes) {
        unsigned thread = actor->warp->first_thread + (unsigned)lane;
        follower->stored[lane] = operand_list(follower, thread, instruction, 2);
        if (result_rows(instruction) == 0) continue;
        // What a load gives is set when its access is seen; one that faults gives nothing.
        if (uses_memory || instruction->opcode == OP_UNDEFINE) {
            *register_list(follower, thread, instruction->result) = NO_SOURCES;
            continue;
        }
        uint32_t sources = NO_SOURCES;
        for (unsigned i = instruction->opcode == OP_SELECT; i < OPERAND_COUNT; i++)
            sources = join(follower->flow, sources, operand_list(follower, thread, instruction, i));
        if (instruction->opcode == OP_SELECT)
            sources = operand_list(follower, thread, instruction,
                                   warp_row(actor->warp, instruction->a)[lane] ? 1 : 2);
        set_result(follower, thread, instruction, sources);
    }
}

static void see_exchange(void *context, const Exchange *exchange) {
    Follower *follower = context;
    const Actor *actor = &exchange->actor;
    if (!is_followed(follower, actor) || exchange->kind == WARPSTEP_SYNC_WARP) return;
    unsigned first = actor->warp->first_thread;
    uint32_t given[MAX_LANES] = {0}, all = NO_SOURCES;
    FOR_EACH_LANE (lane, actor->lanes) {
        given[lane] = operand_list(follower, first + (unsigned)lane, actor->instruction, 1);
        if (exchange->kind >= WARPSTEP_REDUCE_ADD) all = join(follower->flow, all, given[lane]);
    }
    bool is_shuffle = exchange->kind <= WARPSTEP_SHUFFLE_XOR;
    FOR_EACH_LANE (lane, actor->lanes)
        set_result(follower, first + (unsigned)lane, actor->instruction,
                   is_shuffle ? given[exchange->source_lanes[lane] % MAX_LANES] : all);
}

// ---- Memory

static ptrdiff_t find_holder(const Dataflow *flow, uint32_t object, uint64_t offset) {
    for (ptrdiff_t i = 0; i < arrlen(flow->arrays); i++)
        if (array_contains(&flow->arrays[i], object, offset)) return i;
    return -1;
}

// Memory that a kernel reaches through stored pointers is first known when it is used.
static void learn_object(Dataflow *flow, const Access *access) {
    const Object *object = access->object;
    if (object->declaration && !object->declaration->name) return;
    for (ptrdiff_t i = 0; i < arrlen(flow->arrays); i++)
        if (flow->arrays[i].object == object->id) return;
    const Launch *launch = access->actor.warp->block->launch;
    Array *parts = object_arrays(launch->machine, launch, object);
    for (ptrdiff_t i = 0; i < arrlen(parts); i++) arrput(flow->arrays, parts[i]);
    arrfree(parts);
}

// An event for each cell that the lane's bytes cover. Returns a list of them.
static uint32_t add_cell_events(Follower *follower, const Access *access, unsigned lane,
                                FlowEvent event, Value bytes) {
    Dataflow *flow = follower->flow;
    uint64_t offset = access->offsets[lane];
    ptrdiff_t holder = find_holder(flow, access->object->id, offset);
    if (holder < 0) return NO_SOURCES;
    const Array *array = &flow->arrays[holder];
    uint32_t events = NO_SOURCES, sources = event.sources;
    event.holder = (size_t)holder;
    event.thread = access->actor.warp->first_thread + lane;
    uint64_t first = array_cell_at(array, offset);
    for (event.cell = first; event.cell < array_cell_count(array); event.cell++) {
        Cell cell = array_cell(array, event.cell);
        if (cell.offset >= offset + access->size || (event.cell > first && cell.offset < offset))
            break;
        bool is_whole =
            cell.offset >= offset && cell.offset + cell.type->size <= offset + access->size;
        uint64_t bits = is_whole ? bytes.bits >> 8 * (cell.offset - offset) : 0;
        event.value = is_whole ? value_load(cell.type, (uint8_t *)&bits, NULL) : (Value){0};
        event.value.defined &= bytes.defined;
        // A copy moves each cell to one cell.
        if (access->actor.instruction->opcode == OP_COPY &&
            event.cell - first < flow->lists[sources])
            event.sources = list_of_one(flow, flow->lists[sources + 1 + event.cell - first]);
        events = join(flow, events, add_event(follower, event));
    }
    return events;
}

static Value halves(const uint32_t *const words[2], unsigned lane, unsigned size) {
    uint64_t high = size == sizeof(uint64_t) ? words[1][lane] : 0;
    return (Value){.bits = words[0][lane] | high << 32, .defined = true};
}

static Value found_bytes(const Access *access, unsigned lane) {
    if (access->kind != ACCESS_READ) return halves(access->found, lane, access->size);
    return value_load(&(Type){.size = access->size}, access->bytes + access->offsets[lane],
                      access->definedness + access->offsets[lane]);
}

static Value written_bytes(const Access *access, unsigned lane) {
    const Actor *actor = &access->actor;
    Value bytes = halves(access->written, lane, access->size);
    if (actor->instruction->opcode == OP_STORE && actor->warp->has_undefined)
        bytes.defined = !has_lane(actor->warp->undefined[actor->instruction->c], lane);
    return bytes;
}

static void follow_lane(Follower *follower, const Access *access, unsigned lane) {
    const Instruction *instruction = access->actor.instruction;
    unsigned thread = access->actor.warp->first_thread + lane;
    bool is_local = access->object->space == SPACE_LOCAL;
    LocalWord word = {thread, access->object->id, access->offsets[lane] / sizeof(uint32_t)};
    uint32_t read = NO_SOURCES;
    if (access->kind != ACCESS_WRITE && access->kind != ACCESS_ATOMIC_WRITE) {
        read = is_local ? hmget(follower->locals, word)
                        : add_cell_events(follower, access, lane, (FlowEvent){.kind = EVENT_READ},
                                          found_bytes(access, lane));
        if (result_rows(instruction)) set_result(follower, thread, instruction, read);
        if (instruction->opcode == OP_COPY) follower->stored[lane] = read;
    }
    if (!access_writes(access->kind)) return;
    uint32_t sources = join(follower->flow, follower->stored[lane], read);
    if (is_local)
        hmput(follower->locals, word, sources);
    else
        add_cell_events(follower, access, lane, (FlowEvent){EVENT_WRITE, .sources = sources},
                        written_bytes(access, lane));
}

static void see_access(void *context, const Access *access) {
    Follower *follower = context;
    if (!is_followed(follower, &access->actor)) return;
    if (access->object->space != SPACE_LOCAL) learn_object(follower->flow, access);
    FOR_EACH_LANE (lane, access->actor.lanes) follow_lane(follower, access, (unsigned)lane);
}

// ---- The whole

// In a block of one dimension, `buffer[2][N]` is two strips that take turns.
static void add_shared(Dataflow *flow, const Array *array, Extent block) {
    const Type *row = array->element;
    if (block.y > 1 || array->count != 2 || row->kind != TYPE_ARRAY || row->element->size == 0) {
        arrput(flow->arrays, *array);
        return;
    }
    for (unsigned i = 0; i < 2; i++) {
        Array half =
            array_of_type(label_format("%s[%u]", array->name.text, i).text, row, row->size);
        half.object = array->object;
        half.space = array->space;
        half.offset = array->offset + i * row->size;
        arrput(flow->arrays, half);
    }
}

Dataflow dataflow_start(const Scene *scene) {
    Dataflow flow = {scene->player.recording, scene->position.launch,
                     .block = scene->position.block};
    arrput(flow.lists, 0); // NO_SOURCES
    for (ptrdiff_t i = 0; i < arrlen(scene->shared); i++)
        add_shared(&flow, &scene->shared[i], scene->recorded->config.block);
    for (ptrdiff_t i = 0; i < arrlen(scene->buffers); i++) arrput(flow.arrays, scene->buffers[i]);
    return flow;
}

void dataflow_follow(Dataflow *flow, uint64_t start, uint64_t end) {
    const LaunchConfig *config = &flow->recording->launches[flow->launch].config;
    Follower follower = {
        .flow = flow,
        .kernel = config->kernel,
        .roles = find_roles(config->kernel),
        .registers =
            allocate(extent_volume(config->block) * config->kernel->row_count, sizeof(uint32_t))};
    Player player = player_start(flow->recording, flow->launch, start);
    player_observe(&player, (Observer){.context = &follower,
                                       .instruction = see_instruction,
                                       .access = see_access,
                                       .wants_local_accesses = true,
                                       .exchange = see_exchange});
    for (follower.move = start + 1; follower.move <= end; follower.move++)
        player_run(&player, follower.move);
    player_stop(&player);
    hmfree(follower.locals);
    free(follower.registers);
    free(follower.roles);
}

void dataflow_free(Dataflow *flow) {
    arrfree(flow->arrays);
    arrfree(flow->events);
    arrfree(flow->lists);
}
