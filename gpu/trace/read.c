// Reads a trace's text. Whatever is cut off, edited or out of place is refused with its line.
#include "gpu/trace/internal.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// After the first refusal every token is empty and every number 0, so a record's function reads
// all its fields and looks at `failed` once.
struct reader {
    FILE *file;
    const char *name;
    struct trace *trace;
    struct trace_error *error;
    char *line, *cursor;
    size_t capacity;
    uint64_t line_number;
    bool failed;
    struct trace_block *block; // the one whose barriers follow
};

__attribute__((format(printf, 2, 3))) static void refuse(struct reader *reader, const char *format,
                                                         ...) {
    if (reader->failed) return;
    reader->failed = true;
    char reason[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    snprintf(reader->error->message, sizeof reader->error->message, "%.300s:%" PRIu64 ": %s",
             reader->name, reader->line_number, reason);
}

static char *token(struct reader *reader) {
    char *start = reader->failed ? reader->cursor + strlen(reader->cursor) : reader->cursor;
    char *end = start + strcspn(start, " ");
    reader->cursor = *end ? end + 1 : end;
    *end = '\0';
    return start;
}

static bool accept_word(struct reader *reader, const char *word) {
    size_t length = strlen(word);
    bool found = !reader->failed && strcspn(reader->cursor, " ") == length &&
                 strncmp(reader->cursor, word, length) == 0;
    if (found) token(reader);
    return found;
}

static void expect_word(struct reader *reader, const char *word) {
    if (!accept_word(reader, word)) refuse(reader, "expected `%s`", word);
}

static uint64_t number(struct reader *reader, uint64_t least, uint64_t most) {
    uint64_t value;
    if (trace_parse_number(token(reader), &value) && value >= least && value <= most) return value;
    refuse(reader, "a number is missing or out of place");
    return 0;
}

static uint64_t named_number(struct reader *reader, const char *name, uint64_t most) {
    expect_word(reader, name);
    return number(reader, 0, most);
}

static const char *quoted(struct reader *reader) {
    char *start = reader->cursor, *end = *start == '"' ? strchr(start + 1, '"') : NULL;
    if (!end) refuse(reader, "expected a name in quotes");
    if (!end || reader->failed) return "";
    *end = '\0';
    reader->cursor = end + 1 + (end[1] == ' ');
    return start + 1;
}

static enum trace_type cell_type(struct reader *reader) {
    for (enum trace_type type = 0; type < TRACE_TYPE_COUNT; type++)
        if (accept_word(reader, trace_type_name(type))) return type;
    refuse(reader, "expected a type such as i32");
    return TRACE_U8;
}

// A trace that was copied out of a terminal or a notebook has blanks after its lines.
static size_t trimmed_length(const char *text, size_t length) {
    while (length > 0 && isspace((unsigned char)text[length - 1])) length--;
    return length;
}

static void next_record(struct reader *reader) {
    if (*reader->cursor) refuse(reader, "unexpected text at the end of the record");
    if (reader->failed) return;
    reader->line_number++;
    ssize_t length = getline(&reader->line, &reader->capacity, reader->file);
    char *line = reader->cursor = reader->line;
    if (length < 0) {
        line[0] = '\0';
        refuse(reader, "the trace is cut off: it has no end record");
        return;
    }
    bool whole = line[length - 1] == '\n';
    length = (ssize_t)trimmed_length(line, length) - TRACE_CHECK_LENGTH;
    char check[TRACE_CHECK_LENGTH + 1];
    snprintf(check, sizeof check, " #%04x",
             trace_line_check(line, length > 0 ? length : 0) & 0xffff);
    if (length >= 0 && memcmp(line + length, check, TRACE_CHECK_LENGTH) == 0)
        line[length] = '\0';
    else
        refuse(reader, whole ? "this line was edited or damaged: it does not match its check"
                             : "the trace is cut off in this line");
}

// Reads a few bytes only, so that a large file of another kind is refused at once.
static void read_version(struct reader *reader) {
    static const char magic[] = "warpstep-trace ", byte_order_mark[] = "\xef\xbb\xbf";
    char first[512] = "", *text = first;
    if (!fgets(first, sizeof first, reader->file))
        refuse(reader, "%s", ferror(reader->file) ? strerror(errno) : "the file is empty");
    if (reader->failed) return;
    first[trimmed_length(first, strlen(first))] = '\0';
    if (strncmp(text, byte_order_mark, 3) == 0) text += 3;
    uint64_t version;
    if (strncmp(text, magic, strlen(magic)) != 0 ||
        !trace_parse_number(text + strlen(magic), &version) || version == 0)
        refuse(reader, "this is not a warpstep trace");
    else if (version > TRACE_VERSION)
        refuse(reader, "this trace has version %" PRIu64 ", newer than this warpstep's %d", version,
               TRACE_VERSION);
}

static void read_header(struct reader *reader) {
    struct trace *trace = reader->trace;
    next_record(reader);
    if (!accept_word(reader, "simulator")) {
        expect_word(reader, "hardware");
        const char *device = quoted(reader);
        expect_word(reader, "driver");
        trace_set_hardware(trace, device, quoted(reader));
    }
    trace->lanes = named_number(reader, "lanes", UINT32_MAX);
    next_record(reader);
    expect_word(reader, "source");
    const char *hash = token(reader);
    if (strlen(hash) != 16 || strspn(hash, "0123456789abcdef") != 16)
        refuse(reader, "expected a hash of 16 hex digits");
    trace->source_hash = strtoull(hash, NULL, 16);
    next_record(reader);
    expect_word(reader, "limits");
    if (!trace_parse_limits(token(reader), &trace->limits)) refuse(reader, "malformed limits");
}

static void read_array(struct reader *reader) {
    size_t index = number(reader, reader->trace->array_count, reader->trace->array_count);
    struct trace_array array = {.name = quoted(reader)};
    array.type = cell_type(reader);
    array.dynamic = accept_word(reader, "dynamic");
    if (!array.dynamic) expect_word(reader, "static");
    array.file = quoted(reader);
    array.line = named_number(reader, "line", UINT32_MAX);
    if (!reader->failed && trace_declare_array(reader->trace, array) < index)
        refuse(reader, "this array is listed twice");
}

static void read_launch(struct reader *reader) {
    struct trace *trace = reader->trace;
    number(reader, trace->launch_count + 1, trace->launch_count + 1);
    const char *kernel = quoted(reader);
    uint32_t grid[3], threads[3];
    expect_word(reader, "grid");
    for (int axis = 0; axis < 3; axis++) grid[axis] = number(reader, 1, UINT32_MAX);
    expect_word(reader, "threads");
    for (int axis = 0; axis < 3; axis++) threads[axis] = number(reader, 1, UINT32_MAX);
    if (trace->launch_count == trace->limits.launches) refuse(reader, "a launch past the limit");
    if (reader->failed) return;
    uint64_t launch = trace_add_launch(trace, kernel, grid, threads);
    if (launch < trace->launch_count)
        trace->launches[launch].barriers_vary = accept_word(reader, "barriers-vary");
    reader->block = NULL;
}

static void read_block(struct reader *reader, struct trace_launch *launch) {
    uint64_t least = reader->block ? reader->block - launch->blocks + 1 : 0;
    uint64_t block = number(reader, least, UINT64_MAX);
    uint64_t barrier_count = named_number(reader, "barriers", UINT64_MAX);
    if (block >= launch->block_count) refuse(reader, "a block past the grid or the limit");
    if (reader->failed) return;
    reader->block = &launch->blocks[block];
    reader->block->barrier_count = barrier_count;
}

static uint64_t total_cells(struct reader *reader) {
    expect_word(reader, "cells");
    uint64_t total = number(reader, 1, UINT64_MAX / sizeof(uint64_t));
    expect_word(reader, ":");
    return total;
}

static void read_cells(struct reader *reader, struct trace_row *row) {
    for (size_t i = 0; i < row->cell_count && !reader->failed;) {
        char *text = token(reader), *star = strchr(text, '*');
        uint64_t run = 1;
        struct trace_cell cell;
        if (star) *star = '\0';
        if (!trace_parse_cell(row->type, text, &cell) ||
            (star && !trace_parse_number(star + 1, &run)) || run > row->cell_count - i)
            refuse(reader, "cell %zu is missing or is no %s", i, trace_type_name(row->type));
        else
            while (run--) row->cells[i++] = cell;
    }
}

static void read_barrier(struct reader *reader, const struct trace_launch *launch) {
    struct trace *trace = reader->trace;
    const struct trace_block *block = reader->block;
    uint64_t least = block->row_count ? block->rows[block->row_count - 1].barrier : 1;
    uint64_t barrier = number(reader, least, block->barrier_count);
    uint32_t line = named_number(reader, "line", UINT32_MAX);
    uint64_t array = named_number(reader, "shared", UINT64_MAX), total = total_cells(reader);
    if (array >= trace->array_count) refuse(reader, "no such shared array is listed");
    if (reader->failed) return;
    struct trace_row *row = trace_add_shared(trace, trace->launch_count - 1, block - launch->blocks,
                                             line, trace->arrays[array], total);
    if (!row) return;
    row->barrier = barrier;
    read_cells(reader, row);
}

static void read_buffer(struct reader *reader) {
    uint64_t allocation = number(reader, 0, UINT64_MAX);
    const char *name = quoted(reader);
    enum trace_type type = cell_type(reader);
    uint64_t total = total_cells(reader);
    if (reader->failed) return;
    struct trace_row *row = trace_add_buffer(reader->trace, reader->trace->launch_count - 1,
                                             allocation, name, type, total);
    if (row) read_cells(reader, row);
}

static void read_end(struct reader *reader) {
    struct trace *trace = reader->trace;
    trace->total_launches = named_number(reader, "launches", UINT64_MAX);
    bool full = trace->launch_count == trace->limits.launches;
    bool launches_agree = full ? trace->total_launches >= trace->launch_count
                               : trace->total_launches == trace->launch_count;
    if (named_number(reader, "lines", UINT64_MAX) != reader->line_number || !launches_agree)
        refuse(reader, "the trace was edited: lines were added or removed before this one");
    int after;
    do after = getc(reader->file);
    while (isspace(after));
    if (*reader->cursor || after != EOF) refuse(reader, "unexpected text after the end record");
}

static void read_records(struct reader *reader) {
    struct trace *trace = reader->trace;
    for (next_record(reader); !reader->failed && !accept_word(reader, "end"); next_record(reader)) {
        struct trace_launch *launch =
            trace->launch_count ? &trace->launches[trace->launch_count - 1] : NULL;
        if (accept_word(reader, "launch"))
            read_launch(reader);
        else if (!launch && accept_word(reader, "shared"))
            read_array(reader);
        else if (launch && accept_word(reader, "block"))
            read_block(reader, launch);
        else if (launch && reader->block && accept_word(reader, "barrier"))
            read_barrier(reader, launch);
        else if (launch && accept_word(reader, "buffer"))
            read_buffer(reader);
        else
            refuse(reader, "this record is unknown or out of place");
        if (trace->out_of_memory)
            refuse(reader, "the trace is too large: at most %d cells fit", TRACE_MAX_CELLS);
    }
    if (!reader->failed) read_end(reader);
}

bool trace_read(FILE *file, const char *name, struct trace *trace, struct trace_error *error) {
    *trace = trace_start(0, TRACE_DEFAULT_LIMITS);
    struct reader reader = {
        .file = file, .name = name, .trace = trace, .error = error, .line_number = 1};
    reader.cursor = reader.line = calloc(reader.capacity = 1, 1);
    if (!reader.line) {
        refuse(&reader, "%s", strerror(errno));
        return false;
    }
    read_version(&reader);
    read_header(&reader);
    read_records(&reader);
    free(reader.line);
    if (reader.failed) trace_free(trace);
    return !reader.failed;
}

bool trace_load(const char *path, struct trace *trace, struct trace_error *error) {
    FILE *file = fopen(path, "r");
    if (!file) {
        *trace = (struct trace){0};
        snprintf(error->message, sizeof error->message, "%.300s: %s", path, strerror(errno));
        return false;
    }
    bool read = trace_read(file, path, trace, error);
    fclose(file);
    return read;
}
