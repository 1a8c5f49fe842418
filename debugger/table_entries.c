// What stands in each column of each row of the main view.
#include "debugger/labels.h"
#include "debugger/table.h"

uint64_t row_length(const Table *table, const TableRow *row) {
    bool is_by_thread = row->kind == ROW_READS || row->kind == ROW_WRITES;
    return table->sections[is_by_thread ? 0 : row->section].row_length;
}

// ---- Threads

StateLook thread_look(const Table *table, unsigned thread) {
    const Scene *scene = table->scene;
    Deed deed = table->deeds[thread];
    switch (thread_state(scene_block_of(scene, thread), thread)) {
    case THREAD_EXITED: return (StateLook){"done", "_", STYLE_FAINT};
    case THREAD_AT_BARRIER: return (StateLook){"wait", "w", STYLE_PLAIN};
    case THREAD_AT_COLLECTIVE: return (StateLook){"sync", "s", STYLE_PLAIN};
    case THREAD_POLLING: return (StateLook){"spin", "p", STYLE_WARNING};
    default: break;
    }
    if (deed.ran && !deed.skipped) return (StateLook){"run", "█", STYLE_GOOD};
    // When threads run one by one, the others are merely waiting for their turn.
    unsigned warp_size = scene->machine->options.warp_size, first = thread - thread % warp_size;
    bool was_left_out = false;
    for (unsigned other = first; other < first + warp_size; other++)
        was_left_out |= table->deeds[other].ran;
    if (scene->has_move && thread / warp_size == scene->move.warp)
        was_left_out &= !has_lane(scene->move.lanes, thread % warp_size);
    if (deed.skipped || (was_left_out && scene->machine->options.schedule < SCHEDULE_THREAD))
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
    return entry;
}

// "[3]" for one cell, "3,7" for two, "3-6" for a run, and "[9]+" for the last of many.
static Entry usage_entry(const Array *array, Usage usage) {
    if (usage.count == 0) return nothing();
    Label last = array_cell_name(array, usage.last);
    Entry entry = {.text = label_format("%s", last.text + strlen(array->name.text)),
                   .style = STYLE_PLAIN};
    if (!entry.text.text[0]) entry.text = (Label){"yes"};
    if (usage.count == 1) return entry;
    bool is_run = usage.highest - usage.lowest < usage.count;
    if (type_is_scalar(array->element) && (is_run || usage.count == 2))
        entry.text =
            label_format("%" PRId64 "%c%" PRId64, (int64_t)usage.lowest + array->first_index,
                         usage.count == 2 ? ',' : '-', (int64_t)usage.highest + array->first_index);
    else
        entry.mark = '+';
    return entry;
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
    default:
        return usage_entry(section->array,
                           (row->kind == ROW_READS ? section->reads : section->writes)[thread]);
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
    if (index % section->row_length == 0) return NULL;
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
    Label label = label_format("%" PRId64, (int64_t)column +
                                               (section_is_grid(section) ? 0 : array->first_index));
    if (!type_is_scalar(array->element) && !section_is_grid(section))
        label = label_format("%s", array_cell_name(array, column).text + strlen(array->name.text));
    return (Entry){.text = label, .style = STYLE_FAINT};
}

static CellHistory history_of(const Section *section, uint64_t index) {
    index -= section->history_start;
    return index < arrlenu(section->history) ? section->history[index] : (CellHistory){0};
}

static Entry present_entry(const Table *table, const Section *section, uint64_t index) {
    const Debugger *debugger = table->debugger;
    Entry entry = value_entry(table, scene_cell(table->scene, section->array, index));
    CellHistory history = history_of(section, index);
    Watch cell = watch_cell(section->array, index, table->scene->position);
    if (history.is_read_now) entry.style = STYLE_READ;
    if (history.is_written) {
        entry.mark = '*';
        entry.style = history.is_written_now || !debugger->by_thread ? STYLE_WRITTEN : STYLE_STRONG;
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
    Entry entry = value_entry(
        table, hardware_cell(table->debugger, section->hardware, section->array, index, &differs));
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
