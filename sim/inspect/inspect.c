// Threads and their variables. The names of memory are in inspect_memory.c.
#include "sim/inspect/inspect.h"

#include "sim/files.h"
#include "sim/vm/address.h"

static const Warp *warp_of(const Block *block, unsigned thread) {
    return &block->warps[thread / block->warps[0].size];
}

ThreadState thread_state(const Block *block, unsigned thread) {
    const Warp *warp = warp_of(block, thread);
    unsigned lane = thread - warp->first_thread;
    if (!has_lane(warp->live, lane)) return THREAD_EXITED;
    if (has_lane(warp->at_barrier, lane)) return THREAD_AT_BARRIER;
    if (has_lane(warp->at_collective, lane)) return THREAD_AT_COLLECTIVE;
    if (has_lane(warp->resting, lane)) return THREAD_POLLING;
    bool runs_next =
        warp->path_count == 0 || has_lane(warp->paths[warp->path_count - 1].lanes, lane);
    return runs_next ? THREAD_READY : THREAD_MASKED;
}

uint32_t thread_pc(const Block *block, unsigned thread) {
    const Warp *warp = warp_of(block, thread);
    return warp_lane_pc(warp, thread - warp->first_thread);
}

Site thread_site(const Block *block, unsigned thread) {
    return block->launch->config.kernel->code[thread_pc(block, thread)].site;
}

unsigned thread_call_depth(const Block *block, unsigned thread) {
    const Warp *warp = warp_of(block, thread);
    return (unsigned)arrlen(warp->frames[thread - warp->first_thread]);
}

static InlinedCall call_at(const Kernel *kernel, uint32_t pc) {
    return pc < arrlenu(kernel->call_at) ? kernel->calls[kernel->call_at[pc]] : (InlinedCall){0};
}

unsigned thread_nesting(const Block *block, unsigned thread, uint32_t pc) {
    const Kernel *kernel = block->launch->config.kernel;
    const Warp *warp = warp_of(block, thread);
    const Frame *frames = warp->frames[thread - warp->first_thread];
    unsigned depth = call_at(kernel, pc).depth;
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        depth += 1 + call_at(kernel, frames[i].call_pc).depth;
    return depth;
}

Site *thread_call_stack(const Block *block, unsigned thread, uint32_t pc) {
    const Kernel *kernel = block->launch->config.kernel;
    const Warp *warp = warp_of(block, thread);
    const Frame *frames = warp->frames[thread - warp->first_thread];
    Site *sites = NULL;
    for (ptrdiff_t frame = arrlen(frames); frame >= 0; frame--) {
        arrput(sites, kernel->code[pc].site);
        for (InlinedCall call = call_at(kernel, pc); call.depth > 0;
             call = kernel->calls[call.caller])
            arrput(sites, call.site);
        if (frame > 0) pc = frames[frame - 1].call_pc;
    }
    return sites;
}

Storage thread_storage_at(const Block *block, unsigned thread, uint64_t address) {
    const Object *object = memory_object_at(&block->launch->machine->memory, address);
    if (!object || object->is_freed) return (Storage){0};
    uint64_t offset = address - object->address, depth = 0;
    if (object->space == SPACE_LOCAL) {
        depth = offset >> CALL_DEPTH_SHIFT;
        offset -= depth << CALL_DEPTH_SHIFT;
    }
    if (depth > thread_call_depth(block, thread)) return (Storage){0};
    Storage whole = block_storage(block, object, thread, (unsigned)depth);
    if (!whole.bytes || offset >= whole.size) return (Storage){0};
    return (Storage){whole.bytes + offset, whole.definedness + offset, whole.size - offset};
}

unsigned first_live_thread(const Block *block) {
    for (unsigned i = 0; i < block->warp_count; i++) {
        const Warp *warp = &block->warps[i];
        if (warp->live) return warp->first_thread + lowest_lane(warp->live);
    }
    return 0;
}

static Label coordinates_label(Extent extent, Extent at) {
    if (extent.z > 1) return label_format("(%u,%u,%u)", at.x, at.y, at.z);
    if (extent.y > 1) return label_format("(%u,%u)", at.x, at.y);
    return label_format("%u", at.x);
}

Label position_label(Extent extent, uint64_t index) {
    return coordinates_label(extent, extent_position(extent, index));
}

Label extent_label(Extent extent) { return coordinates_label(extent, extent); }

Label kernel_label(const Kernel *kernel) {
    enum { LONGEST_NAME = 32 };
    size_t length = strlen(kernel->name);
    if (length > LONGEST_NAME) length = strcspn(kernel->name, "<");
    return label_format("%.*s", (int)length, kernel->name);
}

Label launch_label(const LaunchConfig *config) {
    return label_format("%s<<<%s,%s>>>", kernel_label(config->kernel).text,
                        extent_label(config->grid).text, extent_label(config->block).text);
}

Label place_label(Place place) {
    if (!place.file) return label_format("an unknown line");
    return label_format("%s:%d", path_name(place.file), place.line);
}

static bool range_contains(CodeRange range, uint32_t pc) {
    return range.first <= pc && pc < range.end;
}

bool variable_in_scope(const Variable *variable, uint32_t pc) {
    for (ptrdiff_t i = 0; i < arrlen(variable->scope); i++)
        if (range_contains(variable->scope[i], pc)) return true;
    return false;
}

bool variable_is_within(const Variable *variable, const char *name, size_t length) {
    if (!variable->type || strncmp(variable->name, name, length) != 0) return false;
    char next = variable->name[length];
    return next == '\0' || next == '.' || next == '[';
}

// A callee's variable hides its caller's; and within a function, the one declared later hides.
static bool hides(const Kernel *kernel, const Variable *variable, const Variable *other) {
    if (variable->call == other->call) return variable->scope[0].first >= other->scope[0].first;
    return kernel->calls[variable->call].depth >= kernel->calls[other->call].depth;
}

const Variable *variable_find(const Kernel *kernel, uint32_t pc, const char *name) {
    const Variable *found = NULL;
    for (const Variable *each = kernel->variables; each < END_OF(kernel->variables); each++)
        if (variable_is_within(each, name, strlen(name)) && variable_in_scope(each, pc) &&
            (!found || hides(kernel, each, found)))
            found = each;
    return found;
}

static Value register_value(const Warp *warp, unsigned lane, Row row, const Type *type) {
    bool is_wide = type->size > 4;
    uint64_t bits = is_wide ? warp_read_64(warp, row, lane) : warp_row(warp, row)[lane];
    Value value = value_load(type, (const uint8_t *)&bits, NULL);
    if (warp->has_undefined)
        value.defined = !has_lane(warp->undefined[row] | warp->undefined[row + is_wide], lane);
    return value;
}

uint64_t variable_address(const Block *block, unsigned thread, const Variable *variable) {
    const Warp *warp = warp_of(block, thread);
    if (variable->is_reference)
        return warp_read_64(warp, variable->row, thread - warp->first_thread);
    const Object *object = memory_static_object(&block->launch->machine->memory, variable->object);
    return object->address + ((uint64_t)thread_call_depth(block, thread) << CALL_DEPTH_SHIFT);
}

Value variable_cell(const Block *block, unsigned thread, const Variable *variable, uint64_t index) {
    if (index >= type_cell_count(variable->type)) return (Value){0};
    if (!variable->in_memory && !variable->is_reference) {
        const Warp *warp = warp_of(block, thread);
        if (!type_is_scalar(variable->type)) return (Value){0};
        return register_value(warp, thread - warp->first_thread, variable->row, variable->type);
    }
    Storage storage = thread_storage_at(block, thread, variable_address(block, thread, variable));
    if (storage.size < variable->type->size) return (Value){0};
    Array array = {.element = variable->type, .count = 1};
    return array_value(&array, index, storage.bytes, storage.definedness);
}

Value variable_value(const Block *block, unsigned thread, const Variable *variable) {
    return variable_cell(block, thread, variable, 0);
}

static bool is_same_across_block(const Block *block, const Variable *variable) {
    struct {
        uint32_t pc;
        Value value;
    } places[16];
    size_t count = 0;
    for (unsigned thread = 0; thread < block->thread_count; thread++) {
        uint32_t pc = thread_pc(block, thread);
        if (thread_state(block, thread) == THREAD_EXITED || !variable_in_scope(variable, pc))
            continue;
        Value value = variable_value(block, thread, variable);
        size_t place = 0;
        while (place < count && places[place].pc != pc) place++;
        if (place < count) {
            if (!value_equal(places[place].value, value)) return false;
        } else if (count < COUNT_OF(places)) {
            places[count].pc = pc;
            places[count++].value = value;
        }
    }
    return true;
}

static bool is_listed(const Variable **variables, const Variable *variable) {
    for (ptrdiff_t i = 0; i < arrlen(variables); i++)
        if (variables[i] == variable) return true;
    return false;
}

enum { IS_NEEDED = 1, WAS_NEEDED = 2 };

// By row: not 0 if its value reaches a branch or an address in the loop, which tells a counter from
// an accumulator. The second pass backwards finds what is needed in the next round.
static uint8_t *steering_rows(const Kernel *kernel, CodeRange loop) {
    uint8_t *rows = allocate(kernel->row_count, sizeof *rows);
    for (uint32_t step = 0, length = loop.end - loop.first; step < 2 * length; step++) {
        const Instruction *instruction = &kernel->code[loop.end - 1 - step % length];
        bool is_needed = result_rows(instruction) && rows[instruction->result] & IS_NEEDED;
        if (is_needed) rows[instruction->result] = WAS_NEEDED;
        bool steers = instruction->opcode == OP_BRANCH || has_property(instruction, ADDRESS_IN_A);
        for (unsigned i = 0; i < OPERAND_COUNT; i++) {
            bool picks_lane = instruction->opcode == OP_COLLECTIVE && i == 2;
            RowRange operand = operand_of(instruction, i);
            if (operand.count && (is_needed || picks_lane || (steers && i < 2)))
                rows[operand.first] |= IS_NEEDED;
        }
    }
    return rows;
}

// A running maximum steers a branch too, so a float must be declared in the loop's heading.
static bool may_count(const Machine *machine, const Loop *loop, const Variable *variable) {
    const Type *type = variable->type;
    bool is_in_heading =
        machine_place(machine, loop->site).line == machine_place(machine, variable->declared).line;
    return type && type_is_scalar(type) && type->kind != TYPE_POINTER &&
           (type->kind != TYPE_FLOAT || is_in_heading);
}

const Variable **loop_variables(const Block *block, uint32_t pc) {
    const Kernel *kernel = block->launch->config.kernel;
    const Variable **found = NULL;
    for (ptrdiff_t i = 0; i < arrlen(kernel->loops); i++) {
        const Loop *loop = &kernel->loops[i];
        if (!range_contains(loop->code, pc)) continue;
        uint8_t *steers = steering_rows(kernel, loop->code);
        for (ptrdiff_t j = 0; j < arrlen(loop->changed_variables); j++) {
            const Variable *variable = &kernel->variables[loop->changed_variables[j]];
            if (steers[variable->row] && may_count(block->launch->machine, loop, variable) &&
                variable_in_scope(variable, pc) && !is_listed(found, variable) &&
                is_same_across_block(block, variable))
                arrput(found, variable);
        }
        free(steers);
    }
    return found;
}

Label loop_variables_label(const Block *block, unsigned thread, uint32_t pc) {
    const Variable **variables = loop_variables(block, pc);
    Label label = {""};
    for (ptrdiff_t i = 0; i < arrlen(variables); i++) {
        Value value = variable_value(block, thread, variables[i]);
        if (value.defined)
            label = label_format("%s%s%s = %s", label.text, label.text[0] ? ", " : "",
                                 variables[i]->name, value_label(value).text);
    }
    arrfree(variables);
    return label;
}
