// Which variables and cells a page holds for a block, and what it calls them.
#include "debugger/labels.h"
#include "debugger/table.h"
#include "web/writer.h"

enum {
    MAX_VARIABLE_SHEETS = 256,
    MAX_PARTS = 16,       // of one thread's array
    SHORT_STRIP = 48,     // an array up to this long is held whole
    SMALL_MATRIX = 48,    // likewise one with up to so many rows and columns
    LONGEST_STRIP = 2112, // two cells for each of 1,024 threads, and their padding
    MOST_LINES = 72,      // rows or columns of a matrix
    MARGIN = 2,           // of cells that were not used, around those that were
};

// ---- The cells that are held

typedef struct {
    uint64_t key;
} IndexSet;

static int by_value(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

// Rows, columns or cells: all of a few, else those that were used first and their neighbours.
static uint64_t *choose_indices(const IndexSet *used, uint64_t total, uint64_t few, size_t most) {
    IndexSet *chosen = NULL;
    for (uint64_t i = 0; (total <= few || !used) && i < SMALLER(total, few); i++)
        hmputs(chosen, (IndexSet){i});
    // The latest count too, since a block writes its results last.
    size_t count = hmlenu(used);
    for (size_t i = 0; i < count; i++)
        if (count <= most || i < most * 3 / 4 || i >= count - most / 4)
            hmputs(chosen, (IndexSet){used[i].key});
    for (size_t i = 0, core = hmlenu(chosen); i < core; i++)
        for (uint64_t near = chosen[i].key - MARGIN; near != chosen[i].key + MARGIN + 1; near++)
            if (near < total && hmlenu(chosen) < most + 4 * (size_t)MARGIN)
                hmputs(chosen, (IndexSet){near});
    uint64_t *indices = NULL;
    for (ptrdiff_t i = 0; i < hmlen(chosen); i++) arrput(indices, chosen[i].key);
    hmfree(chosen);
    if (indices) qsort(indices, arrlenu(indices), sizeof *indices, by_value);
    return indices;
}

static json_t *numbers(const uint64_t *indices) {
    json_t *list = json_array();
    for (ptrdiff_t i = 0; i < arrlen(indices); i++) append_number(list, (int64_t)indices[i]);
    return list;
}

// What follows the array's name in the name of a cell: "[3]", or "[3].x".
static const char *after_name(const Array *array, const Label *name) {
    return name->text + SMALLER(strlen(array->name.text), strlen(name->text));
}

static void describe_names(const Array *array, const uint64_t *rows, const uint64_t *columns,
                           json_t *description) {
    json_t *row_names = json_array(), *column_names = json_array();
    bool is_matrix = matrix_width(array) > 0;
    for (ptrdiff_t i = 0; is_matrix && i < arrlen(rows); i++) {
        Label name = matrix_row_name(array, rows[i]);
        json_array_append_new(row_names, page_text(after_name(array, &name)));
    }
    for (ptrdiff_t i = 0; i < arrlen(columns); i++) {
        Label name =
            is_matrix ? matrix_column_name(array, columns[i]) : array_cell_name(array, columns[i]);
        json_array_append_new(column_names,
                              page_text(is_matrix ? name.text : after_name(array, &name)));
    }
    json_object_set_new(description, "rowNames", row_names);
    json_object_set_new(description, "columnNames", column_names);
}

static void choose_cells(Sheet *sheet, const Dataflow *flow, size_t holder, json_t *description) {
    const Array *array = &sheet->array;
    uint64_t length = array_cell_count(array), width = matrix_width(array);
    bool is_matrix = width > 0;
    if (!is_matrix) width = LARGER(length, 1);
    IndexSet *used_rows = NULL, *used_columns = NULL;
    for (const FlowEvent *event = flow->events; event < END_OF(flow->events); event++) {
        if (event->kind == EVENT_ASSIGNMENT || event->holder != holder) continue;
        hmputs(used_rows, (IndexSet){event->cell / width});
        hmputs(used_columns, (IndexSet){event->cell % width});
    }
    uint64_t few = is_matrix ? SMALL_MATRIX : SHORT_STRIP;
    uint64_t *rows = choose_indices(used_rows, (length + width - 1) / width, few, MOST_LINES);
    uint64_t *columns =
        choose_indices(used_columns, width, few, is_matrix ? MOST_LINES : LONGEST_STRIP);
    for (ptrdiff_t row = 0; row < arrlen(rows); row++)
        for (ptrdiff_t column = 0; column < arrlen(columns); column++)
            arrput(sheet->cells, rows[row] * width + columns[column]);
    json_object_set_new(description, "rows", numbers(rows));
    json_object_set_new(description, "columns", numbers(columns));
    describe_names(array, rows, columns, description);
    hmfree(used_rows);
    hmfree(used_columns);
    arrfree(rows);
    arrfree(columns);
}

// ---- What is said of an array

// For each cell, "halo" or the block that it belongs to, as the terminal heads them.
static json_t *describe_owners(const Table *table, const Sheet *sheet) {
    json_t *owners = json_array();
    for (const TableRow *row = table->rows; row < END_OF(table->rows); row++) {
        const Array *array = table->sections[row->section].array;
        if (row->kind != ROW_OWNERS || array->object != sheet->array.object ||
            array->offset != sheet->array.offset)
            continue;
        for (ptrdiff_t i = 0; i < arrlen(sheet->cells); i++)
            json_array_append_new(owners,
                                  page_text(row_entry(table, row, sheet->cells[i]).text.text));
    }
    return owners;
}

// Where a value came from that no frame of the page wrote.
static Label describe_origin(const Debugger *debugger, const Array *array) {
    const Recording *recording = debugger->recording;
    Position at = debugger->scene.position;
    if (array->space == SPACE_SHARED) return (Label){"a line that this page leaves out"};
    for (size_t turn = recorded_turn(recording, at.launch, at.moves) + 1; turn-- > 0;) {
        const Turn *each = &recording->turns[turn];
        if (turn_wrote(each, array->object) && (each->launch != at.launch || at.moves > 0))
            return (Label){"the host, or a block that this page leaves out"};
        for (size_t i = each->host_writes; i-- > (turn > 0 ? each[-1].host_writes : 0);) {
            const HostWrite *write = &recording->host_writes[i];
            if (write->object != array->object) continue;
            bool covers =
                write->offset <= array->offset &&
                write->offset + write->size >= array->offset + array->count * array->element->size;
            if (!covers || !write->call) return (Label){"the host"};
            return label_format("the host, with %s at %s", write->call,
                                place_label(machine_place(recording->stage, write->site)).text);
        }
    }
    return (Label){"the host, or an initialiser"};
}

static const char *space_name(Space space) {
    return space == SPACE_SHARED ? "shared" : space == SPACE_CONSTANT ? "constant" : "global";
}

static void add_array(Sheets *sheets, const Table *table, const Dataflow *flow, size_t holder,
                      json_t *descriptions) {
    const Array *array = &flow->arrays[holder];
    Sheet sheet = {.kind = SHEET_ARRAY, .array = *array};
    const char *form = !matrix_width(array)                 ? "strip"
                       : is_struct_table(array)             ? "table"
                       : array->element->kind == TYPE_ARRAY ? "rows"
                                                            : "folded";
    Label memory = label_format("%u+%" PRIu64 "/%" PRIu64, array->object, array->offset,
                                array_cell(array, 0).type->size);
    json_t *description = json_pack(
        "{so ss ss sI sI sI ss so}", "name", page_text(array->name.text), "space",
        space_name(array->space), "form", form, "length", (json_int_t)array_cell_count(array),
        "width", (json_int_t)matrix_width(array), "firstIndex", (json_int_t)array->first_index,
        "memory", memory.text, "origin", page_text(describe_origin(table->debugger, array).text));
    choose_cells(&sheet, flow, holder, description);
    json_object_set_new(description, "owners", describe_owners(table, &sheet));
    json_array_append_new(descriptions, description);
    arrput(sheets->list, sheet);
}

// ---- Threads

static void add_thread_sheet(Sheets *sheets, const Scene *scene, Sheet sheet, const char *name,
                             json_t *descriptions) {
    for (uint64_t thread = 0; thread < extent_volume(scene->recorded->config.block); thread++)
        arrput(sheet.cells, thread);
    json_array_append_new(descriptions,
                          json_pack("{so ss}", "name", page_text(name), "space", "thread"));
    arrput(sheets->list, sheet);
}

static void add_variables(Sheets *sheets, const Scene *scene, json_t *descriptions) {
    const Variable *variables = scene->kernel->variables;
    for (const Variable *variable = variables; variable < END_OF(variables); variable++) {
        uint64_t parts = SMALLER(type_cell_count(variable->type), MAX_PARTS);
        if (arrlenu(sheets->list) + parts > MAX_VARIABLE_SHEETS) parts = 0;
        arrput(sheets->by_variable, parts ? arrlen(sheets->list) : -1);
        for (uint64_t part = 0; part < parts; part++)
            add_thread_sheet(sheets, scene, (Sheet){SHEET_VARIABLE, variable, .part = part},
                             variable_part_name(variable, part).text, descriptions);
    }
}

Sheets sheets_make(Debugger *debugger, const Dataflow *flow, json_t *descriptions) {
    const Scene *scene = &debugger->scene;
    Sheets sheets = {0};
    add_thread_sheet(&sheets, scene, (Sheet){.kind = SHEET_STATE}, "state", descriptions);
    add_thread_sheet(&sheets, scene, (Sheet){.kind = SHEET_NEXT_LINE}, "next line", descriptions);
    add_variables(&sheets, scene, descriptions);
    sheets.first_array = arrlenu(sheets.list);
    Table table = table_build(debugger);
    for (size_t i = 0; i < arrlenu(flow->arrays); i++)
        add_array(&sheets, &table, flow, i, descriptions);
    table_free(&table);
    for (Sheet *sheet = sheets.list; sheet < END_OF(sheets.list); sheet++)
        for (ptrdiff_t i = 0; i < arrlen(sheet->cells); i++) arrput(sheet->texts, NO_TEXT);
    return sheets;
}

void sheets_free(Sheets *sheets) {
    for (Sheet *sheet = sheets->list; sheet < END_OF(sheets->list); sheet++) {
        arrfree(sheet->cells);
        arrfree(sheet->texts);
    }
    arrfree(sheets->list);
    arrfree(sheets->by_variable);
}
