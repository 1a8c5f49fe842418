// A whole block, or a whole array, folded into one row.
#ifndef TUI_VIEWS_MAPS_H
#define TUI_VIEWS_MAPS_H

#include "debugger/table.h"
#include "tui/views/views.h"

// For ROW_THREAD_MAP and ROW_HEAT_MAP. Brackets mark the `count` columns in view, from `first`.
void draw_map(Stepper *stepper, const Table *table, const TableRow *row, uint64_t first,
              uint64_t count, Area area);

#endif
