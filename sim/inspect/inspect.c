// Threads and their variables. The names of memory are in inspect_memory.c.
#include "sim/inspect/inspect.h"

#include "sim/files.h"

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

const Variable *variable_find(const Kernel *kernel, uint32_t pc, const char *name) {
    const Variable *found = NULL;
    for (ptrdiff_t i = 0; i < arrlen(kernel->variables); i++) {
        const Variable *variable = &kernel->variables[i];
        if (strcmp(variable->name, name) != 0 || !variable_in_scope(variable, pc)) continue;
        if (!found || variable->scope[0].first >= found->scope[0].first) found = variable;
    }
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

Value variable_cell(const Block *block, unsigned thread, const Variable *variable, uint64_t index) {
    if (index >= type_cell_count(variable->type)) return (Value){0};
    const Warp *warp = warp_of(block, thread);
    unsigned lane = thread - warp->first_thread;
    if (!variable->in_memory) {
        if (!type_is_scalar(variable->type)) return (Value){0};
        return register_value(warp, lane, variable->row, variable->type);
    }
    const Object *object = memory_static_object(&block->launch->machine->memory, variable->object);
    Storage storage = block_storage(block, object, thread, (unsigned)arrlen(warp->frames[lane]));
    if (storage.size < variable->type->size) return (Value){0};
    Array array = array_of_type(variable->name, variable->type, variable->type->size);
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

const Variable **loop_variables(const Block *block, uint32_t pc) {
    const Kernel *kernel = block->launch->config.kernel;
    const Variable **found = NULL;
    for (ptrdiff_t i = 0; i < arrlen(kernel->loops); i++) {
        const Loop *loop = &kernel->loops[i];
        if (!range_contains(loop->code, pc)) continue;
        for (ptrdiff_t j = 0; j < arrlen(loop->changed_variables); j++) {
            const Variable *variable = &kernel->variables[loop->changed_variables[j]];
            const Type *type = variable->type;
            if (type && type_is_scalar(type) && type->kind != TYPE_POINTER &&
                variable_in_scope(variable, pc) && !is_listed(found, variable) &&
                is_same_across_block(block, variable))
                arrput(found, variable);
        }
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
