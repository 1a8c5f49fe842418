// The main view as data: a section for the threads and one for each array, made of rows.
// table.c decides which rows there are, table_entries.c what is in them, and a face draws.
#ifndef DEBUGGER_TABLE_H
#define DEBUGGER_TABLE_H

#include "debugger/activity.h"
#include "debugger/style.h"

// What has happened to a cell since the last barrier.
typedef struct {
    Value before;
    bool is_written;
    bool is_written_now, is_read_now; // by the step that is shown
} CellHistory;

enum { MAX_RUNS = 4 };

// The cells of an array that one thread used, as runs of neighbours in rising order.
typedef struct {
    struct {
        uint64_t first, last;
    } runs[MAX_RUNS];
    unsigned run_count;
    bool is_scattered; // there were more runs than that
    uint64_t last;
} Usage;

typedef struct {
    const Array *array;  // NULL for the threads
    uint64_t length;     // threads or cells
    uint64_t row_length; // of a grid; otherwise the same as `length`
    uint64_t focus;      // which of them must be in view
    // Sections in one group have their columns in line: a shared array of a cell for each thread
    // is in the threads' group.
    size_t group;
    bool is_written, is_touched; // since the last barrier

    uint64_t first_column, columns; // the history covers only these, near the focus
    CellHistory *history;           // stb_ds arrays
    Usage *reads, *writes;          // by thread; NULL if there were none
    const struct trace_row *hardware;
} Section;

typedef enum {
    ROW_THREAD_MAP, // the whole block, folded to fit
    ROW_WARPS,
    ROW_THREADS,
    ROW_STATES,
    ROW_LINES,
    ROW_VARIABLE,
    ROW_EXPRESSION,
    ROW_READS,
    ROW_WRITES,
    ROW_HEAT_MAP, // the whole array, folded to fit
    ROW_OWNERS,
    ROW_INDICES,
    ROW_BEFORE,
    ROW_CELLS,
    ROW_HARDWARE,
    ROW_CONSTANTS, // one line for the variables that are the same in every thread
} RowKind;

// When there is not room for every row, they go in this order.
typedef enum {
    RANK_INPUT_HEADING,
    RANK_INPUT_MAP,
    RANK_EMPTY_BEFORE, // all `?`
    RANK_CONSTANTS,
    RANK_DULL_VARIABLE, // the same in every thread, or just the thread's number
    RANK_INDICES,
    RANK_BUFFER_USAGE,
    RANK_FAR_GRID_ROW,
    RANK_OUTPUT_OWNERS,
    RANK_NEXT_LINES,
    RANK_SHARED_MAP,
    RANK_IDLE_INPUT,
    RANK_GRID_INDICES,
    RANK_WARPS,
    RANK_VARIABLE,
    RANK_NEAR_GRID_ROW,
    RANK_OUTPUT_MAP,
    RANK_BUSY_INPUT,
    RANK_LEADING_GRID_ROW, // of the one matrix that is shown whole if there is room
    RANK_CHANGING_VARIABLE,
    RANK_SHARED_READS,
    RANK_THREAD_MAP,
    RANK_HALO,
    RANK_CALLEE_VARIABLE,
    RANK_BEFORE,
    RANK_IDLE_ARRAY,
    RANK_ASSIGNED_VARIABLE,
    RANK_BUSY_ARRAY,
    RANK_PINNED,
    RANK_STATES,
    RANK_THREADS,
} Rank;

typedef struct {
    RowKind kind;
    Label label;
    Rank rank;
    uint64_t distance; // from the action: within a rank, the farthest go first
    size_t section, group;
    uint64_t start; // of a grid's row: its first cell
    const Variable *variable;
    uint64_t part;
    size_t expression; // as in a Cursor
} TableRow;

typedef struct {
    Debugger *debugger;
    const Scene *scene;
    const Finding *finding;
    Activity *activities;
    Section *sections; // stb_ds arrays; the threads come first
    TableRow *rows;
    const Variable **constants;
    const Footprint *footprint; // NULL if nothing is lit
    uint64_t unlisted_rows;     // of long arrays, too far from the cursor to be among `rows`
} Table;

enum { MAX_COLUMNS = 256, MAX_GRID_ROWS = 32 };

Table table_build(Debugger *debugger);
// With this light, whichever the user has chosen.
Table table_build_lit(Debugger *debugger, Light light);
void table_free(Table *table);
static inline bool section_is_grid(const Section *section) {
    return section->row_length < section->length;
}

static inline uint64_t section_row_count(const Section *section) {
    return (section->length + section->row_length - 1) / section->row_length;
}
bool cursor_is_in(const Cursor *cursor, const Array *array);

// For table_build.
void table_add_sections(Table *table);
// The first of the rows of a grid that may be shown.
uint64_t section_first_row(const Section *section);
// NULL if the cell is far from the focus.
CellHistory *section_history(const Section *section, uint64_t index);

typedef struct {
    Label text;
    Style style;
    char mark;        // after the text: '*' written, '!' at fault, '@' watched, a light; or 0
    const char *edge; // before it, or NULL
    bool spills;      // a heading, which may run on over the next columns
} Entry;

uint64_t row_length(const Table *table, const TableRow *row);
Entry row_entry(const Table *table, const TableRow *row, uint64_t column);
// The mark and style of a lit cell; no mark if it is not lit.
Entry light_entry(const Table *table, const Array *array, uint64_t index);
// "n = 15, k = 4"
Label constants_label(const Table *table);
bool is_halo(const Table *table, const Section *section, const MemoryClaim *claim);
// What choosing this entry would make the cursor; CURSOR_NONE if it cannot be chosen.
Cursor row_cursor(const Table *table, const TableRow *row, uint64_t column);
bool row_has_cursor(const Table *table, const TableRow *row);

// "run", "wait", "off" and so on; and the same as one character.
typedef struct {
    const char *word, *letter;
    Style style;
} StateLook;

bool thread_is_at_fault(const Table *table, unsigned thread);
StateLook thread_look(const Table *table, unsigned thread);

typedef enum {
    MOTION_UP,
    MOTION_DOWN,
    MOTION_LEFT,
    MOTION_RIGHT,
    MOTION_FIRST,
    MOTION_LAST,
    MOTION_PAGE_LEFT,
    MOTION_PAGE_RIGHT,
} Motion;

void move_cursor(Debugger *debugger, Motion motion);

#endif
