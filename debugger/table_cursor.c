// Moves the cursor over the table's rows, whether or not there is room to show them.
#include "debugger/table.h"

enum { PAGE_COLUMNS = 32 };

static bool is_thread_row(const TableRow *row) {
    return row->kind == ROW_STATES || row->kind == ROW_VARIABLE || row->kind == ROW_EXPRESSION;
}

Cursor row_cursor(const Table *table, const TableRow *row, uint64_t column) {
    column = SMALLER(column, row_length(table, row) - 1);
    if (row->kind == ROW_CELLS)
        return (Cursor){.kind = CURSOR_CELL,
                        .array = *table->sections[row->section].array,
                        .index = row->start + column};
    if (!is_thread_row(row)) return (Cursor){.kind = CURSOR_NONE};
    return (Cursor){.kind = CURSOR_THREAD,
                    .variable = row->variable,
                    .part = row->part,
                    .expression = row->expression,
                    .index = column};
}

bool row_has_cursor(const Table *table, const TableRow *row) {
    const Cursor *cursor = &table->debugger->cursor;
    if (is_thread_row(row))
        return cursor->kind == CURSOR_THREAD && cursor->variable == row->variable &&
               cursor->part == row->part && cursor->expression == row->expression;
    const Section *section = &table->sections[row->section];
    return row->kind == ROW_CELLS && cursor->kind == CURSOR_CELL &&
           cursor->array.object == section->array->object &&
           cursor->array.offset == section->array->offset &&
           cursor->index - row->start < section->row_length;
}

// The first key chooses the cell that is in focus in the array that matters most.
static Cursor first_choice(const Table *table) {
    const TableRow *best = NULL;
    for (const TableRow *row = table->rows; row < END_OF(table->rows); row++) {
        if (row->kind == ROW_STATES ||
            (row->kind == ROW_CELLS &&
             (!best || best->kind != ROW_CELLS || row->rank > best->rank)))
            best = row;
    }
    if (!best) return (Cursor){.kind = CURSOR_NONE};
    return row_cursor(table, best, table->sections[best->section].focus - best->start);
}

static Cursor move_between_rows(const Table *table, const TableRow *from, int direction) {
    Cursor cursor = table->debugger->cursor;
    const Section *section = &table->sections[from->section];
    uint64_t beside = cursor.index + section->row_length * (uint64_t)(int64_t)direction;
    if (from->kind == ROW_CELLS && beside < section->length) {
        cursor.index = beside;
        return cursor;
    }
    for (ptrdiff_t i = from - table->rows + direction; i >= 0 && i < arrlen(table->rows);
         i += direction) {
        const TableRow *row = &table->rows[i];
        const Section *other = &table->sections[row->section];
        Cursor next = row_cursor(table, row,
                                 row->group == from->group ? cursor.index - from->start
                                                           : other->focus % other->row_length);
        if (next.kind != CURSOR_NONE) return next;
    }
    return cursor;
}

static Cursor moved(const Table *table, const TableRow *row, Motion motion) {
    const Section *section = &table->sections[row->section];
    uint64_t column = table->debugger->cursor.index - row->start;
    // A page is a good part of a long buffer, or it would take all day.
    uint64_t page = LARGER(PAGE_COLUMNS, section->row_length / PAGE_COLUMNS);
    switch (motion) {
    case MOTION_UP: return move_between_rows(table, row, -1);
    case MOTION_DOWN: return move_between_rows(table, row, 1);
    case MOTION_LEFT: return row_cursor(table, row, column - SMALLER(column, 1));
    case MOTION_PAGE_LEFT: return row_cursor(table, row, column - SMALLER(column, page));
    case MOTION_PAGE_RIGHT: return row_cursor(table, row, column + page);
    case MOTION_FIRST: return row_cursor(table, row, 0);
    case MOTION_LAST: return row_cursor(table, row, UINT64_MAX);
    default: return row_cursor(table, row, column + 1);
    }
}

void move_cursor(Debugger *debugger, Motion motion) {
    Table table = table_build(debugger);
    const TableRow *row = NULL;
    for (ptrdiff_t i = 0; i < arrlen(table.rows); i++)
        if (row_has_cursor(&table, &table.rows[i])) row = &table.rows[i];
    choose_cursor(debugger, row ? moved(&table, row, motion) : first_choice(&table));
    table_free(&table);
}
