#include "debugger/activity.h"

#include "gpu/trace/diff.h"
#include "sim/replay/tracer.h"

bool step_includes(const Debugger *debugger, uint64_t move, unsigned thread) {
    const Scene *scene = &debugger->scene;
    if (!scene->has_move) return false;
    if (!debugger->by_thread) return move > scene->line_start;
    return move == scene->move.number &&
           (scene->move.is_collective || thread == scene_actor(scene));
}

bool step_has_touch(const Debugger *debugger, const Touch *touch) {
    return step_includes(debugger, touch->move, touch->thread);
}

static bool has_result(const Instruction *instruction) {
    return result_rows(instruction) && instruction->opcode != OP_UNDEFINE &&
           instruction->opcode != OP_CALL;
}

bool thread_ran_line(const Scene *scene, unsigned thread) {
    if (!scene->has_move) return false;
    unsigned warp_size = scene->machine->options.warp_size;
    for (ptrdiff_t i = arrlen(scene->instructions) - 1; i >= 0; i--) {
        const SeenInstruction *seen = &scene->instructions[i];
        if (seen->move <= scene->line_start) break;
        if (seen->warp == thread / warp_size && has_lane(seen->lanes, thread % warp_size))
            return true;
    }
    return false;
}

bool variable_is_shown(const Scene *scene, unsigned thread, const Variable *variable) {
    if (!variable->type) return false;
    return variable_in_scope(variable, thread_pc(scene_block_of(scene, thread), thread)) ||
           (variable_in_scope(variable, scene->move.pc) && thread_ran_line(scene, thread));
}

const Variable *variable_in_row(const Kernel *kernel, Row row, uint32_t pc) {
    for (ptrdiff_t i = 0; i < arrlen(kernel->variables); i++) {
        const Variable *variable = &kernel->variables[i];
        if (!variable->in_memory && !variable->is_reference && variable->row == row &&
            variable->type &&
            (variable_in_scope(variable, pc) || variable_in_scope(variable, pc + 1)))
            return variable;
    }
    return NULL;
}

const Instruction *producer_of(const Kernel *kernel, Row row, uint32_t pc) {
    while (pc > 0 && !(kernel->code[pc].flags & STARTS_LINE)) {
        const Instruction *instruction = &kernel->code[--pc];
        if (has_result(instruction) && instruction->result == row) return instruction;
    }
    return NULL;
}

static bool has_effect(const Kernel *kernel, uint32_t pc) {
    const Instruction *instruction = &kernel->code[pc];
    if (instruction->opcode < ARITHMETIC_OPCODE_COUNT)
        return variable_in_row(kernel, instruction->result, pc);
    return instruction->opcode != OP_BRANCH && instruction->opcode != OP_JUMP &&
           instruction->opcode != OP_CHECK;
}

Activity *step_activities(const Debugger *debugger) {
    const Scene *scene = &debugger->scene;
    unsigned warp_size = scene->machine->options.warp_size;
    Activity *activities = allocate(MAX_BLOCK_THREADS, sizeof *activities);
    bool any_effect = false;
    for (ptrdiff_t i = 0; i < arrlen(scene->instructions); i++) {
        const SeenInstruction *seen = &scene->instructions[i];
        if (seen->move <= scene->line_start) continue;
        bool effect = has_effect(scene->kernel, seen->pc);
        any_effect |= effect;
        FOR_EACH_LANE (lane, seen->lanes) {
            unsigned thread = seen->warp * warp_size + (unsigned)lane;
            if (!step_includes(debugger, seen->move, thread)) continue;
            activities[thread].ran = true;
            activities[thread].had_effect |= effect;
            activities[thread].tested |= scene->kernel->code[seen->pc].opcode == OP_BRANCH;
        }
    }
    for (unsigned thread = 0; thread < MAX_BLOCK_THREADS; thread++)
        activities[thread].skipped =
            any_effect && activities[thread].tested && !activities[thread].had_effect;
    return activities;
}

bool step_assigned(const Debugger *debugger, unsigned thread, const Variable *variable) {
    const Scene *scene = &debugger->scene;
    unsigned warp_size = scene->machine->options.warp_size;
    // The kernel's arguments are there from the start.
    if (variable->in_memory || variable->is_reference ||
        (variable->is_parameter && scene->move.pc == scene->kernel->entry))
        return false;
    for (ptrdiff_t i = arrlen(scene->instructions) - 1; i >= 0; i--) {
        const SeenInstruction *seen = &scene->instructions[i];
        if (seen->move <= scene->line_start) break;
        const Instruction *instruction = &scene->kernel->code[seen->pc];
        if (instruction->result != variable->row || !has_result(instruction) || !seen->lanes)
            continue;
        if (thread == ANY_THREAD) return true;
        if (seen->warp == thread / warp_size && has_lane(seen->lanes, thread % warp_size) &&
            step_includes(debugger, seen->move, thread))
            return true;
    }
    return false;
}

const Array *touched_array(const Scene *scene, const Touch *touch) {
    bool is_shared = scene->machine->memory.objects[touch->object]->space == SPACE_SHARED;
    const Array *arrays = is_shared ? scene->shared : scene->buffers;
    for (ptrdiff_t i = 0; i < arrlen(arrays); i++)
        if (array_contains(&arrays[i], touch->object, touch->offset)) return &arrays[i];
    return NULL;
}

Label touch_name(const Scene *scene, const Touch *touch) {
    const Array *array = touched_array(scene, touch);
    return array ? array_part_name(array, touch->offset, touch->size) : label_format("a constant");
}

Value touch_value(const Scene *scene, const Touch *touch, bool after) {
    static const Type RAW[] = {[1] = {TYPE_UNSIGNED, .size = 1},
                               [2] = {TYPE_UNSIGNED, .size = 2},
                               [4] = {TYPE_UNSIGNED, .size = 4},
                               [8] = {TYPE_UNSIGNED, .size = 8}};
    const Array *array = touched_array(scene, touch);
    const Type *type = array ? array_cell(array, array_cell_at(array, touch->offset)).type : NULL;
    if (!type || type->size != touch->size) type = &RAW[touch->size];
    if (after && touch_writes(touch)) return (Value){type, touch->after, touch->after_defined};
    return value_load(type, (const uint8_t *)&touch->before,
                      (const uint8_t *)&touch->before_definedness);
}

const struct trace_row *hardware_row(const Debugger *debugger, const Array *array) {
    const Scene *scene = &debugger->scene;
    if (!debugger->has_hardware) return NULL;
    const StaticObject *declaration = scene->machine->memory.objects[array->object]->declaration;
    if (array->space == SPACE_SHARED)
        return scene->at_barrier && declaration->name
                   ? trace_find_shared(&debugger->hardware, scene->recorded->trace_number,
                                       scene->position.block, scene->barriers_reached,
                                       declaration->name)
                   : NULL;
    // A GPU's buffers are recorded only when the launch's children have ended too.
    if (declaration || scene->kernel->launches || !scene->at_end ||
        scene->position.moves < scene->recorded->moves)
        return NULL;
    return trace_find_buffer(&debugger->hardware, scene->recorded->trace_number,
                             trace_allocation_of(scene->machine, array->object));
}

Value hardware_cell(const Debugger *debugger, const struct trace_row *row, const Array *array,
                    uint64_t index, bool *differs) {
    // The trace may have cut the same bytes into cells of another size.
    Cell cell = array_cell(array, index);
    size_t size = trace_type_size(row->type);
    uint8_t bytes[sizeof(uint64_t)] = {0}, definedness[sizeof bytes] = {0};
    *differs = false;
    for (size_t i = 0; i < SMALLER(cell.type->size, sizeof bytes); i++) {
        size_t at = (cell.offset + i) / size;
        if (at >= row->cell_count) return (Value){0};
        bytes[i] = (uint8_t)(row->cells[at].bits >> 8 * ((cell.offset + i) % size));
        definedness[i] = row->cells[at].state == TRACE_DEFINED ? DEFINED : NEVER_WRITTEN;
    }
    Value value = value_load(cell.type, bytes, definedness);
    Value own = scene_cell(&debugger->scene, array, index);
    *differs = own.defined && value.defined && cell.type->kind != TYPE_POINTER &&
               trace_compare_cells(type_in_trace(cell.type), (struct trace_cell){.bits = own.bits},
                                   (struct trace_cell){.bits = value.bits}) == TRACE_CELL_DIFFERENT;
    return value;
}
