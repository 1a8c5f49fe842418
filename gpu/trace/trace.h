// A trace is what a program's kernels left behind: each block's shared arrays at each barrier,
// and the buffers after each launch. The simulator and a real GPU both write one, so the two can
// be compared. This folder needs only libc: it also builds on a cluster node. See docs/traces.md.
//
// Everything here counts from 0, except barriers: barrier 1 is a block's first.
#ifndef GPU_TRACE_TRACE_H
#define GPU_TRACE_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { TRACE_VERSION = 1, TRACE_MAX_CELLS = 1 << 25, TRACE_CELL_TEXT_SIZE = 32 };

// A struct or vector is recorded as its scalars if all have one type, else as u32 or u8 words.
enum trace_type {
    TRACE_I8,
    TRACE_U8,
    TRACE_I16,
    TRACE_U16,
    TRACE_I32,
    TRACE_U32,
    TRACE_I64,
    TRACE_U64,
    TRACE_F16,
    TRACE_F32,
    TRACE_F64,
    TRACE_TYPE_COUNT
};

enum trace_state {
    TRACE_DEFINED,
    TRACE_UNDEFINED, // `?`: some byte of it was never given a value
    TRACE_UNORDERED, // `~`: the value depends on the order in which threads or streams ran
    TRACE_ADDRESS    // `@`: a pointer, which differs from machine to machine
};

struct trace_cell {
    uint64_t bits; // the cell's bytes, zero-extended
    enum trace_state state;
};

// A shared array's declaration. Each type that a template gives it is an entry of its own.
struct trace_array {
    const char *name;
    const char *file; // kept without its folders; "" and line 0 where unknown (extern __shared__)
    uint32_t line;
    enum trace_type type;
    bool dynamic;
};

// A shared array at one barrier, or a buffer after a launch. Arrays of any rank are flat.
struct trace_row {
    const char *name;
    enum trace_type type;
    uint64_t total_cells; // how long it really is
    size_t cell_count;    // how many of them, from the first, were recorded
    struct trace_cell *cells;
    size_t array;        // shared rows: an index into trace.arrays
    uint64_t barrier;    // shared rows: 1, 2, ...
    uint32_t line;       // shared rows: the barrier's line
    uint64_t allocation; // buffers: how many non-empty allocations succeeded before this one,
                         // device, managed and pinned counted together
};

struct trace_block {
    uint64_t barrier_count; // all that the block passed, recorded or not
    struct trace_row *rows; // in order of barrier
    size_t row_count;
    uint64_t cell_count;
};

struct trace_launch {
    const char *kernel;
    uint32_t grid[3], threads[3];
    bool barriers_vary;         // how many barriers a block passes depends on order
    struct trace_block *blocks; // the first block_count of the grid, x fastest
    size_t block_count;
    struct trace_row *buffers;
    size_t buffer_count;
    // Sums over the whole grid, for trace_merge(); they are not saved. They show that it is luck
    // which block comes last, even if no recorded block ever did.
    uint64_t barrier_fingerprint, scalar_fingerprint;
};

struct trace_limits {
    uint64_t launches; // the first so many launches
    uint64_t blocks;   // the first so many blocks of each
    uint64_t cells;    // the first so many cells of each row
    uint64_t history;  // a block's barriers are recorded until it has this many cells
};
#define TRACE_DEFAULT_LIMITS ((struct trace_limits){64, 4, 16384, 32768})

struct trace {
    bool from_hardware;
    const char *device, *driver;
    uint32_t lanes;
    uint64_t source_hash;
    struct trace_limits limits;
    struct trace_array *arrays;
    size_t array_count;
    struct trace_launch *launches; // in the order in which the host asked for them
    size_t launch_count;
    uint64_t total_launches; // recorded or not
    uint64_t cell_count;     // in all rows; at most TRACE_MAX_CELLS
    bool out_of_memory;      // something could not be added; trace_write() then fails
    char **strings;          // owns every string above
    size_t string_count;
};

// ---- Building. Strings are copied. A NULL row lies past a limit: there is nothing to fill in.

// An empty trace whose device is the simulator. Release it with trace_free().
struct trace trace_start(uint32_t lanes, struct trace_limits limits);
void trace_free(struct trace *trace);
void trace_set_hardware(struct trace *trace, const char *device, const char *driver);
// Adds a file of the command line to the source hash. A BOM and CRs make no difference.
bool trace_add_source(struct trace *trace, const char *path);

// Call when the host makes a valid launch. Returns the launch's number, for the calls below.
uint64_t trace_add_launch(struct trace *trace, const char *kernel, const uint32_t grid[3],
                          const uint32_t threads[3]);
// Counts a barrier that a block completed. If true, add a row for each of its shared arrays.
bool trace_add_barrier(struct trace *trace, uint64_t launch, uint64_t block);
// Notes what a shared scalar holds at a barrier, in any block, recorded or not.
void trace_note_scalar(struct trace *trace, uint64_t launch, uint64_t block, uint64_t bits);
// Both return a row of cell_count undefined cells to fill in, valid until the next one is added.
struct trace_row *trace_add_shared(struct trace *trace, uint64_t launch, uint64_t block,
                                   uint32_t barrier_line, struct trace_array array,
                                   uint64_t total_cells);
struct trace_row *trace_add_buffer(struct trace *trace, uint64_t launch, uint64_t allocation,
                                   const char *name, enum trace_type type, uint64_t total_cells);
// Lists an array, if it is new, and returns its index. SIZE_MAX if there is no memory.
size_t trace_declare_array(struct trace *trace, struct trace_array array);
// Gives every recorded cell its value from the array's memory, and marks it defined.
void trace_fill_row(struct trace_row *row, const void *bytes);

// Changes the limits named in text such as "blocks=8,cells=100000". False if it is malformed.
bool trace_parse_limits(const char *text, struct trace_limits *limits);

// Marks the cells of `trace` that are different in `other`, a run under another schedule.
void trace_merge(struct trace *trace, const struct trace *other);

// ---- Cells

size_t trace_type_size(enum trace_type type);
const char *trace_type_name(enum trace_type type);
bool trace_type_is_float(enum trace_type type);
double trace_float_value(enum trace_type type, uint64_t bits);
// The shortest text that reads back as the same cell; `?`, `~` or `@` if it has no value.
void trace_cell_text(enum trace_type type, struct trace_cell cell, char text[TRACE_CELL_TEXT_SIZE]);
bool trace_parse_cell(enum trace_type type, const char *text, struct trace_cell *cell);

// ---- Files

struct trace_error {
    char message[512]; // "NAME:LINE: what is wrong"
};

// False, with errno set, if the trace is incomplete or could not be written.
bool trace_write(const struct trace *trace, FILE *file);
bool trace_save(const struct trace *trace, const char *path);
// On failure there is nothing to free. `name` is for the message.
bool trace_read(FILE *file, const char *name, struct trace *trace, struct trace_error *error);
bool trace_load(const char *path, struct trace *trace, struct trace_error *error);

#endif
