// Which rows the main view has, and how much each of them matters just now.
#include "tui/table.h"

// Rows are dropped from the lowest of these up.
enum {
    NICETY = 10,
    BACKGROUND = 30,
    USEFUL = 50,
    IMPORTANT = 70,
    ESSENTIAL = 90,
};

enum { MAX_VARIABLE_PARTS = 8 };

static TableRow *add_row(Table *table, RowKind kind, size_t section, int priority, Label label) {
    TableRow row = {kind, label, priority, section, table->sections[section].group, 0, NULL, 0};
    if (kind == ROW_READS || kind == ROW_WRITES) row.group = 0;
    arrput(table->rows, row);
    return &arrlast(table->rows);
}

// ---- Threads

typedef struct {
    bool is_visible, varies, is_assigned;
} VariableSurvey;

static VariableSurvey survey_variable(const Table *table, const Variable *variable, uint64_t part) {
    VariableSurvey survey = {0};
    Value first = {0};
    for (unsigned thread = 0; thread < table->scene->block->thread_count; thread++) {
        const Block *block = scene_block_of(table->scene, thread);
        if (!variable_in_scope(variable, thread_pc(block, thread))) continue;
        Value value = variable_cell(block, thread, variable, part);
        if (!survey.is_visible) first = value;
        survey.is_visible = value.type;
        survey.varies |= !value_equal(first, value);
    }
    survey.is_assigned = step_assigned(table->stepper, ANY_THREAD, variable);
    return survey;
}

static bool changes_in_a_loop(const Kernel *kernel, const Variable *variable) {
    for (ptrdiff_t i = 0; i < arrlen(kernel->loops); i++)
        for (ptrdiff_t j = 0; j < arrlen(kernel->loops[i].changed_variables); j++)
            if (&kernel->variables[kernel->loops[i].changed_variables[j]] == variable) return true;
    return false;
}

static void add_variable_rows(Table *table, const Variable *variable, int lateness) {
    Array parts = array_of_type(variable->name, variable->type, variable->type->size);
    uint64_t count = SMALLER(array_cell_count(&parts), MAX_VARIABLE_PARTS);
    for (uint64_t part = 0; part < count; part++) {
        VariableSurvey survey = survey_variable(table, variable, part);
        if (!survey.is_visible) return;
        if (!survey.varies && parts.is_single && count == 1 &&
            (variable->is_parameter || variable->type->kind == TYPE_POINTER)) {
            arrput(table->constants, variable);
            return;
        }
        // Of two that are otherwise alike, the one declared later is nearer to the action.
        int priority = survey.is_assigned ? IMPORTANT + 5
                       : survey.varies    ? USEFUL + lateness
                                          : BACKGROUND + lateness;
        if (!survey.is_assigned && survey.varies &&
            changes_in_a_loop(table->scene->kernel, variable))
            priority = IMPORTANT - 5;
        TableRow *row = add_row(table, ROW_VARIABLE, 0, count > 1 ? priority - NICETY : priority,
                                array_cell_name(&parts, part));
        row->variable = variable;
        row->part = part;
    }
}

static bool threads_are_apart(const Scene *scene) {
    int first = 0;
    for (unsigned thread = 0; thread < scene->block->thread_count; thread++) {
        const Block *block = scene_block_of(scene, thread);
        if (thread_state(block, thread) == THREAD_EXITED) continue;
        int line = scene_place(scene, thread_pc(block, thread)).line;
        if (first && line != first) return true;
        first = line;
    }
    return false;
}

static void add_thread_rows(Table *table) {
    const Scene *scene = table->scene;
    add_row(table, ROW_THREAD_MAP, 0, IMPORTANT - 2,
            label_format("all %u", scene->block->thread_count));
    if (scene->block->warp_count > 1) add_row(table, ROW_WARPS, 0, USEFUL + 9, (Label){""});
    add_row(table, ROW_THREADS, 0, ESSENTIAL + 9, (Label){"thread"});
    add_row(table, ROW_STATES, 0, ESSENTIAL, (Label){"state"});
    if (threads_are_apart(scene))
        add_row(table, ROW_LINES, 0, BACKGROUND + 15, (Label){"next line"});
    const Variable *variables = scene->kernel->variables;
    for (ptrdiff_t i = 0; i < arrlen(variables); i++)
        if (variables[i].type)
            add_variable_rows(table, &variables[i], (int)(8 * i / arrlen(variables)));
}

// ---- Arrays

static void add_usage_rows(Table *table, size_t index) {
    const Section *section = &table->sections[index];
    const char *name = section->array->name.text;
    bool is_shared = section->array->space == SPACE_SHARED;
    if (section->reads)
        add_row(table, ROW_READS, index, is_shared ? IMPORTANT - 3 : BACKGROUND + 10,
                label_format("reads %s", name));
    if (section->writes)
        add_row(table, ROW_WRITES, index, is_shared ? BACKGROUND + 12 : BACKGROUND + 11,
                label_format("writes %s", name));
}

static Label hardware_label(const Table *table, const Section *section, uint64_t first,
                            uint64_t end) {
    uint64_t differences = 0;
    for (uint64_t i = first; i < end; i++) {
        bool differs;
        if (!hardware_cell(table->stepper, section->hardware, section->array, i, &differs).type)
            break;
        differences += differs;
    }
    const char *source = table->stepper->hardware.from_hardware ? "GPU" : "trace";
    return differences ? label_format("%s: %" PRIu64 " differ", source, differences)
                       : label_format("%s: same", source);
}

static void add_cell_row(Table *table, size_t index, uint64_t start, int priority, Label label) {
    const Section *section = &table->sections[index];
    add_row(table, ROW_CELLS, index, priority, label)->start = start;
    if (section->hardware)
        add_row(table, ROW_HARDWARE, index, priority,
                hardware_label(table, section, start, start + section->row_length))
            ->start = start;
}

static void add_grid_rows(Table *table, size_t index, int priority) {
    const Section *section = &table->sections[index];
    const Array *array = section->array;
    uint64_t first = section_first_row(section), focus = section->focus / section->row_length;
    uint64_t end = SMALLER(first + MAX_GRID_ROWS, section->length / section->row_length);
    add_row(table, ROW_INDICES, index, priority - 22, (Label){""});
    for (uint64_t row = first; row < end; row++) {
        Label label = array_cell_name(array, row * section->row_length);
        *strrchr(label.text, '[') = '\0';
        int distance = (int)(row > focus ? row - focus : focus - row);
        int importance =
            distance == 0 ? priority : LARGER(priority - 16 - 3 * distance, NICETY - distance);
        add_cell_row(table, index, row * section->row_length, importance, label);
    }
}

static bool has_owners(const Table *table, const Section *section) {
    const Claim *claims = table->stepper->survey.claims;
    for (ptrdiff_t i = 0; i < arrlen(claims); i++) {
        if (claims[i].object != section->array->object) continue;
        if (section->array->space != SPACE_SHARED)
            return claims[i].block != table->scene->position.block ||
                   extent_volume(table->scene->recorded->config.grid) > 1;
        if (is_halo(table, section, &claims[i])) return true;
    }
    return false;
}

static bool launch_writes(const Table *table, const Array *array) {
    const Recording *recording = table->stepper->recording;
    Position at = table->scene->position;
    return turn_wrote(&recording->turns[recorded_turn(recording, at.launch, at.moves)],
                      array->object);
}

static void add_array_rows(Table *table, size_t index) {
    const Section *section = &table->sections[index];
    const Array *array = section->array;
    bool is_shared = array->space == SPACE_SHARED, is_output = launch_writes(table, array);
    int priority = is_shared || is_output
                       ? IMPORTANT + 10 + section->is_written + section->is_touched
                   : section->is_touched ? IMPORTANT - 4
                                         : USEFUL - 3;
    if (section->row_length < section->length) {
        add_grid_rows(table, index, priority);
        return;
    }
    add_row(table, ROW_HEAT_MAP, index,
            is_output   ? USEFUL + 8
            : is_shared ? USEFUL - 5
                        : BACKGROUND,
            label_format("all of %s", array->name.text));
    if (has_owners(table, section))
        add_row(table, ROW_OWNERS, index,
                is_shared   ? IMPORTANT - 1
                : is_output ? BACKGROUND + 14
                            : NICETY + 5,
                (Label){""});
    if (section->group != 0 && !array->is_single)
        add_row(table, ROW_INDICES, index, is_shared || is_output ? BACKGROUND + 9 : NICETY + 6,
                (Label){""});
    else if (section->length > table->sections[0].length && section->group == 0)
        add_row(table, ROW_INDICES, index, BACKGROUND + 13, (Label){"cell"});
    if (section->group != 0 && array->is_single && section->length > 1)
        add_row(table, ROW_INDICES, index, priority, (Label){""});

    bool shows_before = is_shared && section->is_written;
    if (shows_before)
        add_row(table, ROW_BEFORE, index,
                table->scene->barriers_reached > table->scene->at_barrier ? IMPORTANT
                                                                          : BACKGROUND + 1,
                label_format("%s before", array->name.text));
    if (section->group == 0 && section->reads)
        add_row(table, ROW_READS, index, IMPORTANT + 1, (Label){"reads from"});
    add_cell_row(table, index, 0, priority,
                 shows_before ? label_format("%s now", array->name.text) : array->name);
}

Table table_build(Stepper *stepper) {
    Table table = {
        stepper, &stepper->scene, current_finding(stepper), step_deeds(stepper), NULL, NULL, NULL};
    if (!table.scene->block) return table;
    table_add_sections(&table);
    add_thread_rows(&table);
    size_t count = arrlenu(table.sections);
    for (size_t i = 1; i < count; i++)
        if (table.sections[i].group != 0) add_usage_rows(&table, i);
    for (size_t i = 1; i < count; i++)
        if (table.sections[i].group == 0) add_array_rows(&table, i);
    for (size_t i = 1; i < count; i++)
        if (table.sections[i].group != 0) add_array_rows(&table, i);
    if (table.constants) add_row(&table, ROW_CONSTANTS, 0, BACKGROUND + 2, (Label){"all threads"});
    return table;
}

void table_free(Table *table) {
    for (ptrdiff_t i = 0; i < arrlen(table->sections); i++) {
        arrfree(table->sections[i].history);
        arrfree(table->sections[i].reads);
        arrfree(table->sections[i].writes);
    }
    arrfree(table->sections);
    arrfree(table->rows);
    arrfree(table->constants);
    free(table->deeds);
}
