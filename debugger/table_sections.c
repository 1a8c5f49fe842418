// Works out, for each array, what the threads have done to it and which part should be in view.
#include "debugger/table.h"

bool cursor_is_in(const Cursor *cursor, const Array *array) {
    return cursor->kind == CURSOR_CELL && cursor->array.object == array->object &&
           cursor->array.offset == array->offset;
}

static bool is_own(const Scene *scene, const Touch *touch, const Array *array) {
    return touch->block == scene->position.block &&
           array_contains(array, touch->object, touch->offset);
}

// The cell that the thread in focus used last; else the first that is this block's.
static uint64_t focus_cell(const Table *table, const Array *array, unsigned thread) {
    const Scene *scene = table->scene;
    const Finding *finding = table->finding;
    if (cursor_is_in(&table->debugger->cursor, array)) return table->debugger->cursor.index;
    if (finding && finding->has_cell && finding->object == array->object) {
        if (array_contains(array, finding->object, (uint64_t)finding->offset))
            return array_cell_at(array, (uint64_t)finding->offset);
        if (finding->offset > (int64_t)array->offset) return array_cell_count(array) - 1;
    }
    for (ptrdiff_t i = arrlen(scene->touches) - 1; i >= 0; i--) {
        const Touch *touch = &scene->touches[i];
        if (touch->thread == thread && is_own(scene, touch, array))
            return array_cell_at(array, touch->offset);
    }
    const MemoryClaim *claims = table->debugger->survey.claims;
    for (ptrdiff_t i = 0; i < arrlen(claims); i++)
        if (claims[i].block == scene->position.block &&
            array_contains(array, claims[i].object, claims[i].first))
            return array_cell_at(array, claims[i].first);
    return 0;
}

uint64_t section_first_row(const Section *section) {
    uint64_t row = section->focus / section->row_length;
    return row - row % MAX_GRID_ROWS;
}

static void undo_write(CellHistory *history, Cell cell, const Touch *touch) {
    uint64_t bits = history->before.bits, definedness = history->before.defined ? UINT64_MAX : 0;
    for (uint64_t i = 0; i < SMALLER(cell.type->size, sizeof bits); i++) {
        uint64_t within = cell.offset + i - touch->offset;
        if (within >= touch->size) continue;
        ((uint8_t *)&bits)[i] = (uint8_t)(touch->before >> 8 * within);
        ((uint8_t *)&definedness)[i] = (uint8_t)(touch->before_definedness >> 8 * within);
    }
    history->before = value_load(cell.type, (uint8_t *)&bits, (uint8_t *)&definedness);
}

CellHistory *section_history(const Section *section, uint64_t index) {
    uint64_t row = index / section->row_length - section_first_row(section);
    uint64_t column = index % section->row_length - section->first_column;
    if (row >= MAX_GRID_ROWS || column >= section->columns) return NULL;
    return &section->history[row * section->columns + column];
}

static void note_touch(const Table *table, Section *section, const Touch *touch) {
    const Array *array = section->array;
    bool is_now = step_has_touch(table->debugger, touch);
    section->is_touched = true;
    section->is_written |= touch_writes(touch);
    for (uint64_t index = array_cell_at(array, touch->offset); index < section->length; index++) {
        Cell cell = array_cell(array, index);
        CellHistory *history = section_history(section, index);
        if (cell.offset >= touch->offset + touch->size || !history) break;
        history->is_read_now |= is_now && touch_reads(touch);
        if (!touch_writes(touch)) continue;
        history->is_written = true;
        history->is_written_now |= is_now;
        undo_write(history, cell, touch);
    }
}

static void trace_history(const Table *table, Section *section) {
    const Scene *scene = table->scene;
    uint64_t focus = section->focus % section->row_length, first_row = section_first_row(section);
    section->first_column = focus - SMALLER(focus, MAX_COLUMNS);
    section->columns =
        SMALLER(section->row_length - section->first_column, 2 * (uint64_t)MAX_COLUMNS);
    for (uint64_t row = first_row;
         row < SMALLER(first_row + MAX_GRID_ROWS, section_row_count(section)); row++)
        for (uint64_t i = 0; i < section->columns; i++) {
            uint64_t index = row * section->row_length + section->first_column + i;
            arrput(section->history,
                   (CellHistory){.before = scene_cell(scene, section->array, index)});
        }
    for (ptrdiff_t i = arrlen(scene->touches) - 1; i >= 0; i--) {
        const Touch *touch = &scene->touches[i];
        if (touch->move <= scene->phase_start) break;
        if (is_own(scene, touch, section->array)) note_touch(table, section, touch);
    }
}

static void add_to_runs(Usage *usage, uint64_t index) {
    unsigned at = 0;
    while (at < usage->run_count && usage->runs[at].last + 1 < index) at++;
    if (at == usage->run_count || index + 1 < usage->runs[at].first) {
        usage->is_scattered |= usage->run_count == MAX_RUNS;
        if (usage->is_scattered) return;
        memmove(&usage->runs[at + 1], &usage->runs[at],
                (usage->run_count++ - at) * sizeof *usage->runs);
        usage->runs[at].first = usage->runs[at].last = index;
    }
    usage->runs[at].first = SMALLER(usage->runs[at].first, index);
    usage->runs[at].last = LARGER(usage->runs[at].last, index);
    if (at + 1 == usage->run_count || usage->runs[at + 1].first != index + 1) return;
    usage->runs[at].last = usage->runs[at + 1].last;
    memmove(&usage->runs[at + 1], &usage->runs[at + 2],
            (--usage->run_count - at - 1) * sizeof *usage->runs);
}

// Of an array of structs, it is the structs that count.
static void add_usage(Usage **usages, const Array *array, const Touch *touch) {
    if (!*usages)
        memset(arraddnptr(*usages, MAX_BLOCK_THREADS), 0, MAX_BLOCK_THREADS * sizeof(Usage));
    Usage *usage = &(*usages)[touch->thread];
    usage->last = array_cell_at(array, touch->offset);
    if (array->element->kind == TYPE_STRUCT) {
        add_to_runs(usage, (touch->offset - array->offset) / array->element->size);
        return;
    }
    // One access may cover several cells, as a float2's does in an array of floats.
    uint64_t end =
        SMALLER(touch->offset + touch->size, array->offset + array->count * array->element->size);
    for (uint64_t index = usage->last; index <= array_cell_at(array, end - 1); index++)
        add_to_runs(usage, index);
}

// `a[i] += x` reads a[i] too, but that says nothing about where x came from.
static bool is_part_of_update(const Scene *scene, ptrdiff_t at) {
    const Touch *read = &scene->touches[at];
    ptrdiff_t end = SMALLER(arrlen(scene->touches), at + 4 * (ptrdiff_t)MAX_LANES);
    for (const Touch *later = read; later < scene->touches + end && later->move == read->move;
         later++)
        if (later->thread == read->thread && touch_writes(later) && later->object == read->object &&
            later->offset == read->offset)
            return true;
    return false;
}

static bool is_own_result(const Section *section, const Touch *read) {
    const Usage *written = section->writes ? &section->writes[read->thread] : NULL;
    return written && written->run_count > 0 &&
           written->last == array_cell_at(section->array, read->offset);
}

// Returns whether the array was written in those moves.
static bool gather_usage(const Scene *scene, Section *section, uint64_t after, uint64_t until) {
    bool is_written = false;
    for (ptrdiff_t i = 0; i < arrlen(scene->touches); i++) {
        const Touch *touch = &scene->touches[i];
        if (touch->move <= after || touch->move > until || !is_own(scene, touch, section->array))
            continue;
        is_written |= touch_writes(touch);
        if (touch_writes(touch))
            add_usage(&section->writes, section->array, touch);
        else if (!section->is_written ||
                 !(is_part_of_update(scene, i) || is_own_result(section, touch)))
            add_usage(&section->reads, section->array, touch);
    }
    return is_written;
}

// Many kernels read in one phase and write in the next. Then the reads still explain the writes.
static void find_usage(const Scene *scene, Section *section) {
    gather_usage(scene, section, scene->phase_start, UINT64_MAX);
    if (section->reads || section->array->space != SPACE_SHARED) return;
    Section earlier = {.array = section->array};
    if (gather_usage(scene, &earlier, scene->previous_phase_start, scene->phase_start))
        arrfree(earlier.reads);
    section->reads = earlier.reads;
    arrfree(earlier.writes);
}

static void add_section(Table *table, const Array *array) {
    const Section *threads = &table->sections[0];
    uint64_t length = array_cell_count(array), row_length = matrix_width(array);
    if (length == 0 || row_choice(table->debugger, array->name.text).is_hidden) return;
    bool is_grid = row_length > 0;
    Section section = {.array = array,
                       .length = length,
                       .row_length = is_grid ? row_length : length,
                       .focus = focus_cell(table, array, (unsigned)threads->focus),
                       .group = arrlenu(table->sections),
                       .hardware = hardware_row(table->debugger, array)};
    if (array->space == SPACE_SHARED && !is_grid && type_is_scalar(array->element) &&
        length >= threads->length && length < 2 * threads->length) {
        section.group = 0;
        if (cursor_is_in(&table->debugger->cursor, array)) table->sections[0].focus = section.focus;
    }
    arrput(table->sections, section);
}

void table_add_sections(Table *table) {
    const Scene *scene = table->scene;
    uint64_t thread_count = scene->block->thread_count;
    arrput(table->sections, ((Section){.length = thread_count,
                                       .row_length = thread_count,
                                       .focus = chosen_thread(table->debugger)}));
    for (ptrdiff_t i = 0; i < arrlen(scene->shared); i++) add_section(table, &scene->shared[i]);
    for (ptrdiff_t i = 0; i < arrlen(scene->buffers); i++) add_section(table, &scene->buffers[i]);
    for (ptrdiff_t i = 1; i < arrlen(table->sections); i++) {
        Section *section = &table->sections[i];
        if (section->group == 0) section->focus = table->sections[0].focus;
        trace_history(table, section);
        find_usage(scene, section);
    }
}
