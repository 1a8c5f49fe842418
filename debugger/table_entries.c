// What stands in each column of each row of the main view.
#include "debugger/labels.h"
#include "debugger/table.h"

uint64_t row_length(const Table *table, const TableRow *row) {
    bool is_by_thread = row->kind == ROW_READS || row->kind == ROW_WRITES;
    const Section *section = &table->sections[is_by_thread ? 0 : row->section];
    return SMALLER(section->row_length, section->length - row->start);
}

// ---- Threads

StateLook thread_look(const Table *table, unsigned thread) {
    const Scene *scene = table->scene;
    Activity activity = table->activities[thread];
    switch (thread_state(scene_block_of(scene, thread), thread)) {
    case THREAD_EXITED: return (StateLook){"done", "_", STYLE_FAINT};
    case THREAD_AT_BARRIER: return (StateLook){"wait", "w", STYLE_PLAIN};
    case THREAD_AT_COLLECTIVE: return (StateLook){"sync", "s", STYLE_PLAIN};
    case THREAD_POLLING: return (StateLook){"spin", "p", STYLE_WARNING};
    default: break;
    }
    if (activity.ran && !activity.skipped) return (StateLook){"run", "█", STYLE_GOOD};
    // When threads run one by one, the others are merely waiting for their turn.
    unsigned warp_size = scene->machine->options.warp_size, first = thread - thread % warp_size;
    bool was_left_out = false;
    for (unsigned other = first; other < first + warp_size; other++)
        was_left_out |= table->activities[other].ran;
    if (scene->has_move && thread / warp_size == scene->move.warp)
        was_left_out &= !has_lane(scene->move.lanes, thread % warp_size);
    if (activity.skipped || (was_left_out && scene->machine->options.schedule < SCHEDULE_THREAD))
        return (StateLook){"off", "o", STYLE_FAINT};
    return (StateLook){"·", "·", STYLE_FAINT};
}

bool thread_is_at_fault(const Table *table, unsigned thread) {
    for (unsigned i = 0; table->finding && i < table->finding->thread_count; i++) {
        FindingThread party = table->finding->threads[i];
        if (party.thread == thread && party.block == table->scene->position.block) return true;
    }
    return false;
}

static Entry nothing(void) { return (Entry){.text = {"·"}, .style = STYLE_FAINT}; }

static Entry value_entry(const Table *table, Value value) {
    if (!value.type) return nothing();
    return (Entry){.text = short_value(table->scene, value),
                   .style = value.defined ? STYLE_PLAIN : STYLE_FAINT};
}

static Entry variable_entry(const Table *table, const TableRow *row, unsigned thread) {
    const Block *block = scene_block_of(table->scene, thread);
    if (!variable_is_shown(table->scene, thread, row->variable)) return nothing();
    Entry entry = value_entry(table, variable_cell(block, thread, row->variable, row->part));
    if (step_assigned(table->debugger, thread, row->variable)) {
        entry.style = STYLE_WRITTEN;
        entry.mark = '*';
    }
    if (find_local_watch(table->debugger, row->variable, row->part, thread) >= 0) entry.mark = '@';
    return entry;
}

static Entry expression_entry(const Table *table, const TableRow *row, unsigned thread) {
    Answer answer = expression_value(viewpoint_of(table->debugger, thread), row->label.text);
    if (answer.is_accident) return (Entry){.text = {"!"}, .style = STYLE_ERROR};
    if (answer.error.text[0] || !answer.is_scalar) return nothing();
    return answer.value.type ? value_entry(table, answer.value) : (Entry){.text = answer.text};
}

// "[3][0-15]", if the run lies within one row of an array of rows; else "".
static Label run_within_row(const Array *array, uint64_t first, uint64_t last) {
    uint64_t width = array_row_length(array);
    if (first / width != last / width || !type_is_scalar(array->element->element))
        return (Label){""};
    return label_format("[%" PRIu64 "][%" PRIu64 "-%" PRIu64 "]", first / width, first % width,
                        last % width);
}

static Label runs_label(const Array *array, const Usage *usage) {
    Label label = {""};
    if (array->element->kind == TYPE_ARRAY)
        return usage->run_count == 1
                   ? run_within_row(array, usage->runs[0].first, usage->runs[0].last)
                   : label;
    for (unsigned i = 0; i < usage->run_count; i++) {
        int64_t first = (int64_t)usage->runs[i].first + array->first_index,
                last = (int64_t)usage->runs[i].last + array->first_index;
        label = label_format("%s%s%" PRId64, label.text, i > 0 ? "," : "", first);
        if (last > first)
            label = label_format("%s%c%" PRId64, label.text, last == first + 1 ? ',' : '-', last);
    }
    return label;
}

// "[3]" for one cell, "2,12-15" for a few runs, and "[9]+" for the last of many.
static Entry usage_entry(const Array *array, const Usage *usage) {
    enum { LONGEST_LIST = 13 };
    if (usage->run_count == 0) return nothing();
    if (array->is_single) return (Entry){.text = {"yes"}};
    bool is_one = usage->run_count == 1 && usage->runs[0].first == usage->runs[0].last;
    Label runs = runs_label(array, usage);
    if (!is_one && !usage->is_scattered && runs.text[0] && strlen(runs.text) <= LONGEST_LIST)
        return (Entry){.text = runs};
    Label last = array_part_name(array, (int64_t)array_cell(array, usage->last).offset,
                                 array->element->kind == TYPE_STRUCT ? array->element->size : 1);
    return (Entry){.text = label_format("%s", last.text + strlen(array->name.text)),
                   .mark = is_one ? 0 : '+'};
}

static Entry thread_entry(const Table *table, const TableRow *row, unsigned thread) {
    const Scene *scene = table->scene;
    const Section *section = &table->sections[row->section];
    const Block *block = scene_block_of(scene, thread);
    switch (row->kind) {
    case ROW_WARPS:
        return (Entry){.text = label_format("warp %u", thread / block->warps->size),
                       .style = STYLE_FAINT,
                       .spills = true};
    case ROW_THREADS: {
        Label label = position_label(scene->recorded->config.block, thread);
        if (label.text[0] == '(')
            label = label_format("%.*s", (int)strlen(label.text) - 2, label.text + 1);
        if (thread_is_at_fault(table, thread))
            return (Entry){.text = label, .style = STYLE_ERROR, .mark = '!'};
        return (Entry){.text = label, .style = STYLE_STRONG};
    }
    case ROW_STATES: {
        StateLook look = thread_look(table, thread);
        return (Entry){.text = label_format("%s", look.word), .style = look.style};
    }
    case ROW_LINES:
        if (thread_state(block, thread) == THREAD_EXITED) return nothing();
        return (Entry){.text =
                           label_format("%d", scene_place(scene, thread_pc(block, thread)).line),
                       .style = STYLE_FAINT};
    case ROW_VARIABLE: return variable_entry(table, row, thread);
    case ROW_EXPRESSION: return expression_entry(table, row, thread);
    default:
        return usage_entry(section->array,
                           &(row->kind == ROW_READS ? section->reads : section->writes)[thread]);
    }
}

Label constants_label(const Table *table) {
    const Scene *scene = table->scene;
    Label label = {""};
    for (ptrdiff_t i = 0; i < arrlen(table->constants); i++) {
        const Variable *variable = table->constants[i];
        unsigned thread = 0;
        while (!variable_is_shown(scene, thread, variable)) thread++;
        Label value =
            short_value(scene, variable_value(scene_block_of(scene, thread), thread, variable));
        // That `out` is `&out[0]` is no news.
        if (strcmp(value.text, label_format("&%s[0]", variable->name).text) != 0)
            label = label_format("%s%s%s = %s", label.text, label.text[0] ? ", " : "",
                                 variable->name, value.text);
    }
    return label;
}

// ---- Cells

static const MemoryClaim *owner_of(const Table *table, const Section *section, uint64_t index) {
    return survey_owner(&table->debugger->survey, section->array->object,
                        array_cell(section->array, index).offset);
}

// Cells beyond one for each thread, that a line of their own loads.
bool is_halo(const Table *table, const Section *section, const MemoryClaim *claim) {
    uint64_t threads = table->sections[0].length;
    if (!claim || section->group != 0 || section->length == threads) return false;
    return (claim->end - claim->first) / section->array->element->size <=
               section->length - threads &&
           (claim->first == section->array->offset ||
            claim->end >= array_cell(section->array, threads).offset + 1);
}

// Between two blocks' cells; doubled where the cells are also written by different lines.
static const char *cell_edge(const Table *table, const Section *section, uint64_t index) {
    if (index == 0 || section_is_grid(section)) return NULL;
    const MemoryClaim *left = owner_of(table, section, index - 1),
                      *right = owner_of(table, section, index);
    if (section->array->space == SPACE_SHARED)
        return is_halo(table, section, left) != is_halo(table, section, right) ? "│" : NULL;
    if (!left || !right) return NULL;
    if (left->block == right->block) return NULL;
    return left->is_write && right->is_write && left->line != right->line ? "║" : "│";
}

static Entry owner_entry(const Table *table, const Section *section, uint64_t index) {
    const MemoryClaim *owner = owner_of(table, section, index);
    Entry entry = {.style = STYLE_FAINT, .spills = true};
    if (section->array->space == SPACE_SHARED) {
        if (is_halo(table, section, owner)) entry.text = (Label){"halo"};
    } else if (owner) {
        Label block = position_label(table->scene->recorded->config.grid, owner->block);
        bool is_short =
            owner->end - owner->first < 4 * array_cell(section->array, index).type->size;
        entry.text = label_format("%s%s", is_short ? "b" : "block ", block.text);
        if (owner->block == table->scene->position.block) entry.style = STYLE_ACCENT;
    }
    return entry;
}

static Entry index_entry(const Section *section, uint64_t column) {
    const Array *array = section->array;
    Label label = label_format("%" PRId64, (int64_t)column + array->first_index);
    if (section_is_grid(section))
        label = matrix_column_name(array, column);
    else if (!type_is_scalar(array->element))
        label = label_format("%s", array_cell_name(array, column).text + strlen(array->name.text));
    return (Entry){.text = label, .style = STYLE_FAINT};
}

static CellHistory history_of(const Section *section, uint64_t index) {
    const CellHistory *history = section_history(section, index);
    return history ? *history : (CellHistory){0};
}

Entry light_entry(const Table *table, const Array *array, uint64_t index) {
    unsigned uses = table->footprint ? footprint_uses(table->footprint, array, index) : 0;
    return (Entry){.mark = "\0rwu"[uses], .style = uses & WAS_WRITTEN ? STYLE_WRITTEN : STYLE_READ};
}

static Entry cell_value_entry(const Table *table, const Section *section, Value value) {
    enum { NARROW_GRID = 8 };
    Entry entry = value_entry(table, value);
    if (value.type && section_is_grid(section) && section->row_length > NARROW_GRID)
        entry.text = brief_value(table->scene, value);
    return entry;
}

static Entry present_entry(const Table *table, const Section *section, uint64_t index) {
    const Debugger *debugger = table->debugger;
    Entry entry = cell_value_entry(table, section, scene_cell(table->scene, section->array, index));
    CellHistory history = history_of(section, index);
    Watch cell = watch_cell(section->array, index, table->scene->position);
    if (history.is_read_now) entry.style = STYLE_READ;
    if (history.is_written) {
        entry.mark = '*';
        entry.style = history.is_written_now || !debugger->by_thread ? STYLE_WRITTEN : STYLE_STRONG;
    }
    if (table->footprint) {
        Entry lit = light_entry(table, section->array, index);
        entry.mark = lit.mark;
        entry.style = lit.mark ? lit.style : STYLE_FAINT;
    }
    if (find_watch(&debugger->triggers, cell) >= 0) entry.mark = '@';
    const Finding *finding = table->finding;
    if (finding && finding->has_cell && finding->object == cell.object &&
        (uint64_t)finding->offset - cell.offset < cell.size) {
        entry.mark = '!';
        entry.style = STYLE_ERROR;
    }
    return entry;
}

static Entry hardware_entry(const Table *table, const Section *section, uint64_t index) {
    bool differs;
    Entry entry = cell_value_entry(
        table, section,
        hardware_cell(table->debugger, section->hardware, section->array, index, &differs));
    entry.style = differs                                                   ? STYLE_ERROR
                  : scene_cell(table->scene, section->array, index).defined ? STYLE_GOOD
                                                                            : STYLE_FAINT;
    if (differs) entry.mark = '!';
    return entry;
}

static Entry cell_entry(const Table *table, const TableRow *row, uint64_t column) {
    const Section *section = &table->sections[row->section];
    switch (row->kind) {
    case ROW_OWNERS: return owner_entry(table, section, column);
    case ROW_INDICES: return index_entry(section, column);
    case ROW_BEFORE: return value_entry(table, history_of(section, column).before);
    case ROW_HARDWARE: return hardware_entry(table, section, row->start + column);
    default: return present_entry(table, section, row->start + column);
    }
}

Entry row_entry(const Table *table, const TableRow *row, uint64_t column) {
    if (column >= row_length(table, row)) return (Entry){0};
    if (row->kind > ROW_WRITES) {
        Entry entry = cell_entry(table, row, column);
        entry.edge = cell_edge(table, &table->sections[row->section], row->start + column);
        return entry;
    }
    Entry entry = thread_entry(table, row, (unsigned)column);
    if (column > 0 && column % table->scene->block->warps->size == 0) entry.edge = "│";
    return entry;
}
