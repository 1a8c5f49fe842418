// Which rows the main view has, and how much each of them matters just now.
#include "debugger/table.h"

#include "debugger/labels.h"

enum { MAX_VARIABLE_PARTS = 64, NEAR_GRID_ROWS = 2 };

static TableRow *add_row(Table *table, RowKind kind, size_t section, Rank rank, Label label) {
    bool is_by_thread = kind == ROW_READS || kind == ROW_WRITES;
    arrput(table->rows, ((TableRow){.kind = kind,
                                    .label = label,
                                    .rank = rank,
                                    .section = section,
                                    .group = is_by_thread ? 0 : table->sections[section].group}));
    return &arrlast(table->rows);
}

// ---- Threads

typedef struct {
    bool is_shown, varies, is_thread_number;
} Spread;

static Spread find_spread(const Scene *scene, const Variable *variable, uint64_t part) {
    Spread spread = {.is_thread_number = true};
    Value first = {0};
    for (unsigned thread = 0; thread < scene->block->thread_count; thread++) {
        if (!variable_is_shown(scene, thread, variable)) continue;
        Value value = variable_cell(scene_block_of(scene, thread), thread, variable, part);
        if (!spread.is_shown) first = value;
        spread.is_shown = value.type;
        spread.varies |= !value_equal(first, value);
        spread.is_thread_number &= value.bits == thread;
    }
    return spread;
}

static bool changes_in_a_loop(const Kernel *kernel, const Variable *variable) {
    for (ptrdiff_t i = 0; i < arrlen(kernel->loops); i++)
        for (ptrdiff_t j = 0; j < arrlen(kernel->loops[i].changed_variables); j++)
            if (&kernel->variables[kernel->loops[i].changed_variables[j]] == variable) return true;
    return false;
}

// Whether a variable of a function that the chosen thread has called goes by the same name.
static bool is_hidden_by_callee(const Table *table, const Variable *variable) {
    Viewpoint view = viewpoint_of(table->debugger, (unsigned)table->sections[0].focus);
    Label name = label_format("%.*s", (int)strcspn(variable->name, ".["), variable->name);
    const Variable *inner =
        variable_find(table->scene->kernel, thread_pc(view.block, view.thread), name.text);
    return inner && inner->call != variable->call &&
           variable_in_scope(variable, thread_pc(view.block, view.thread));
}

static bool is_of_present_call(const Table *table, const Variable *variable) {
    const Scene *scene = table->scene;
    return variable->call > 0 && scene->has_move &&
           scene->move.pc < arrlenu(scene->kernel->call_at) &&
           scene->kernel->call_at[scene->move.pc] == variable->call;
}

static Rank rank_variable(const Table *table, const Variable *variable, Spread spread) {
    if (step_assigned(table->debugger, ANY_THREAD, variable)) return RANK_ASSIGNED_VARIABLE;
    if (is_of_present_call(table, variable)) return RANK_CALLEE_VARIABLE;
    bool changes = changes_in_a_loop(table->scene->kernel, variable);
    if (!spread.varies || (spread.is_thread_number && !changes)) return RANK_DULL_VARIABLE;
    return changes ? RANK_CHANGING_VARIABLE : RANK_VARIABLE;
}

// A long array has rows for the cells around the cursor, so that it can walk through them all.
static void add_variable_rows(Table *table, const Variable *variable) {
    const Cursor *cursor = &table->debugger->cursor;
    RowChoice choice = row_choice(table->debugger, variable->name);
    if (choice.is_hidden) return;
    Array namesake;
    if (choice.is_pinned)
        choice.is_pinned = !scene_find_array(table->scene, variable->name, &namesake);
    uint64_t count = type_cell_count(variable->type);
    uint64_t focus =
        cursor->kind == CURSOR_THREAD && cursor->variable == variable ? cursor->part : 0;
    uint64_t first = focus - SMALLER(focus, MAX_VARIABLE_PARTS / 2);
    uint64_t end = SMALLER(count, first + MAX_VARIABLE_PARTS);
    for (uint64_t part = first; part < end; part++) {
        Spread spread = find_spread(table->scene, variable, part);
        if (!spread.is_shown) return;
        if (!spread.varies && type_is_scalar(variable->type) && !choice.is_pinned &&
            (variable->is_parameter || variable->type->kind == TYPE_POINTER)) {
            arrput(table->constants, variable);
            return;
        }
        Rank rank = choice.is_pinned ? RANK_PINNED : rank_variable(table, variable, spread);
        if (focus > 0) rank = LARGER(rank, RANK_ASSIGNED_VARIABLE);
        Label name = variable_part_name(variable, part);
        const char *function = machine_place(table->scene->machine, variable->declared).function;
        if (function && is_hidden_by_callee(table, variable))
            name = label_format("%s::%s", function, name.text);
        TableRow *row = add_row(table, ROW_VARIABLE, 0, rank, name);
        row->variable = variable;
        row->part = part;
        // A variable that is declared later is nearer to the line that runs.
        row->distance = (uint64_t)(&arrlast(table->scene->kernel->variables) - variable) +
                        (part > focus ? part - focus : focus - part);
    }
    table->unlisted_rows += count - (end - first);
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
    add_row(table, ROW_THREAD_MAP, 0, RANK_THREAD_MAP,
            label_format("all %u", scene->block->thread_count));
    if (scene->block->warp_count > 1) add_row(table, ROW_WARPS, 0, RANK_WARPS, (Label){""});
    add_row(table, ROW_THREADS, 0, RANK_THREADS, (Label){"thread"});
    add_row(table, ROW_STATES, 0, RANK_STATES, (Label){"state"});
    if (threads_are_apart(scene))
        add_row(table, ROW_LINES, 0, RANK_NEXT_LINES, (Label){"next line"});
    const Variable *variables = scene->kernel->variables;
    for (ptrdiff_t i = 0; i < arrlen(variables); i++)
        if (variables[i].type) add_variable_rows(table, &variables[i]);
    const Label *expressions = table->debugger->expressions;
    for (size_t i = 0; i < arrlenu(expressions); i++)
        add_row(table, ROW_EXPRESSION, 0, RANK_PINNED, expressions[i])->expression = i + 1;
}

// ---- Arrays

static void add_reads_row(Table *table, size_t index, Rank rank) {
    const Section *section = &table->sections[index];
    if (section->reads && section->length > 1)
        add_row(table, ROW_READS, index, rank, label_format("reads %s", section->array->name.text));
}

// For an array whose cells do not stand under the threads.
static void add_usage_rows(Table *table, size_t index) {
    const Section *section = &table->sections[index];
    add_reads_row(table, index,
                  section->array->space == SPACE_SHARED ? RANK_SHARED_READS : RANK_BUFFER_USAGE);
    if (section->writes && section->length > 1)
        add_row(table, ROW_WRITES, index, RANK_BUFFER_USAGE,
                label_format("writes %s", section->array->name.text));
}

static Label hardware_label(const Table *table, const Section *section, uint64_t first) {
    uint64_t differences = 0;
    for (uint64_t i = first; i < first + section->row_length; i++) {
        bool differs;
        if (!hardware_cell(table->debugger, section->hardware, section->array, i, &differs).type)
            break;
        differences += differs;
    }
    const char *source = table->debugger->hardware.from_hardware ? "GPU" : "trace";
    return differences ? label_format("%s: %" PRIu64 " differ%s", source, differences,
                                      differences == 1 ? "s" : "")
                       : label_format("%s: same", source);
}

static void add_cell_row(Table *table, size_t index, uint64_t start, Rank rank, uint64_t distance,
                         Label label) {
    const Section *section = &table->sections[index];
    TableRow *row = add_row(table, ROW_CELLS, index, rank, label);
    row->start = start;
    row->distance = distance;
    if (!section->hardware) return;
    TableRow below = *row;
    below.kind = ROW_HARDWARE;
    below.label = hardware_label(table, section, start);
    arrput(table->rows, below);
}

// The chosen cell's; else a pinned one; else a shared tile, or failing that a buffer, in use.
static const Section *leading_grid(const Table *table) {
    enum { IN_USE = 1, SHARED = 2, PINNED = 4, CHOSEN = 8 };
    const Section *leader = NULL;
    int best = -1;
    for (const Section *each = table->sections + 1; each < END_OF(table->sections); each++) {
        int claim = CHOSEN * cursor_is_in(&table->debugger->cursor, each->array) +
                    PINNED * row_choice(table->debugger, each->array->name.text).is_pinned +
                    SHARED * (each->is_touched && each->array->space == SPACE_SHARED) +
                    IN_USE * each->is_touched;
        if (!section_is_grid(each) || claim <= best) continue;
        leader = each;
        best = claim;
    }
    // After a line that only computes, the variables matter more.
    const Scene *scene = table->scene;
    bool has_used_memory =
        arrlen(scene->touches) > 0 && arrlast(scene->touches).move > scene->line_start;
    bool is_pause = !scene->has_move || scene->at_barrier || scene->at_end;
    return has_used_memory || is_pause || best >= PINNED ? leader : NULL;
}

static void add_grid_rows(Table *table, size_t index, Rank rank) {
    const Section *section = &table->sections[index];
    uint64_t first = section_first_row(section), focus = section->focus / section->row_length;
    uint64_t end = SMALLER(first + MAX_GRID_ROWS, section_row_count(section));
    Rank floor = section != leading_grid(table) ? RANK_FAR_GRID_ROW
                 : rank == RANK_PINNED || cursor_is_in(&table->debugger->cursor, section->array)
                     ? RANK_BEFORE
                     : RANK_LEADING_GRID_ROW;
    // A struct's cells mean nothing without their names.
    add_row(table, ROW_INDICES, index,
            is_struct_table(section->array) ? rank : LARGER(floor, RANK_GRID_INDICES), (Label){""});
    for (uint64_t row = first; row < end; row++) {
        uint64_t distance = row > focus ? row - focus : focus - row;
        Rank other = distance <= NEAR_GRID_ROWS && section->is_touched
                         ? LARGER(floor, RANK_NEAR_GRID_ROW)
                         : floor;
        add_cell_row(table, index, row * section->row_length,
                     distance == 0 ? LARGER(rank, floor) : other, distance,
                     matrix_row_name(section->array, row));
    }
    table->unlisted_rows += section_row_count(section) - (end - first);
}

static bool has_owners(const Table *table, const Section *section) {
    const MemoryClaim *claims = table->debugger->survey.claims;
    bool has_other_blocks = extent_volume(table->scene->recorded->config.grid) > 1;
    for (const MemoryClaim *claim = claims; claim < END_OF(claims); claim++)
        if (claim->object == section->array->object &&
            (section->array->space == SPACE_SHARED ? is_halo(table, section, claim)
                                                   : has_other_blocks))
            return true;
    return false;
}

static bool launch_writes(const Table *table, const Array *array) {
    const Recording *recording = table->debugger->recording;
    Position at = table->scene->position;
    return turn_wrote(&recording->turns[recorded_turn(recording, at.launch, at.moves)],
                      array->object);
}

static bool had_values(const Section *section) {
    for (ptrdiff_t i = 0; i < arrlen(section->history); i++)
        if (section->history[i].before.defined) return true;
    return false;
}

typedef struct {
    Rank idle, busy, map, owners, indices;
} ArrayRanks;

static ArrayRanks rank_array(const Table *table, const Array *array) {
    if (array->space == SPACE_SHARED)
        return (ArrayRanks){RANK_IDLE_ARRAY, RANK_BUSY_ARRAY, RANK_SHARED_MAP, RANK_HALO,
                            RANK_INDICES};
    if (launch_writes(table, array))
        return (ArrayRanks){RANK_IDLE_ARRAY, RANK_BUSY_ARRAY, RANK_OUTPUT_MAP, RANK_OUTPUT_OWNERS,
                            RANK_INDICES};
    return (ArrayRanks){RANK_IDLE_INPUT, RANK_BUSY_INPUT, RANK_INPUT_MAP, RANK_INPUT_HEADING,
                        RANK_INPUT_HEADING};
}

static void add_array_rows(Table *table, size_t index) {
    const Section *section = &table->sections[index];
    const Array *array = section->array;
    ArrayRanks ranks = rank_array(table, array);
    Rank rank = section->is_touched ? ranks.busy : ranks.idle;
    if (row_choice(table->debugger, array->name.text).is_pinned) rank = RANK_PINNED;
    if (section_is_grid(section)) {
        add_grid_rows(table, index, rank);
        return;
    }
    if (type_is_scalar(array->element) && array->element->kind != TYPE_POINTER)
        add_row(table, ROW_HEAT_MAP, index, ranks.map, label_format("all of %s", array->name.text));
    if (has_owners(table, section)) add_row(table, ROW_OWNERS, index, ranks.owners, (Label){""});
    // A struct's cells mean nothing without their names.
    if (section->length > (section->group == 0 ? table->sections[0].length : 1))
        add_row(table, ROW_INDICES, index,
                type_is_scalar(array->element) ? ranks.indices : SMALLER(rank, RANK_HALO),
                (Label){"cell"});
    if (array->space == SPACE_SHARED && section->is_written)
        add_row(table, ROW_BEFORE, index, had_values(section) ? RANK_BEFORE : RANK_EMPTY_BEFORE,
                label_format("%s before", array->name.text));
    if (section->group == 0) add_reads_row(table, index, RANK_BEFORE);
    add_cell_row(table, index, 0, rank, 0, array->name);
}

Table table_build(Debugger *debugger) { return table_build_lit(debugger, debugger->light); }

Table table_build_lit(Debugger *debugger, Light light) {
    const Footprint *footprint = debugger_footprint(debugger, light);
    Table table = {.debugger = debugger,
                   .footprint = footprint,
                   .scene = &debugger->scene,
                   .finding = current_finding(debugger),
                   .activities = step_activities(debugger)};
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
    if (constants_label(&table).text[0])
        add_row(&table, ROW_CONSTANTS, 0, RANK_CONSTANTS, (Label){"all threads"});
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
    free(table->activities);
}
