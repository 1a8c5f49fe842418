// Builds a trace in memory, within its limits.
#include "gpu/trace/internal.h"

#include <stdlib.h>
#include <string.h>

static const uint64_t HASH_START = 0xcbf29ce484222325;

// One step of FNV-1a.
static uint64_t hash_byte(uint64_t hash, unsigned char byte) {
    return (hash ^ byte) * 0x100000001b3;
}

unsigned trace_line_check(const char *line, size_t length) {
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < length; i++) hash = hash_byte(hash, line[i]);
    return (hash ^ hash >> 16 ^ hash >> 32 ^ hash >> 48) & 0xffff;
}

// Makes room for one more item. An array's capacity is its count rounded up to a power of two.
static bool make_room(struct trace *trace, void *items_address, size_t count, size_t item_size) {
    if (count & (count - 1)) return true;
    void *items;
    memcpy(&items, items_address, sizeof items);
    void *grown = realloc(items, (count ? 2 * count : 1) * item_size);
    if (grown) memcpy(items_address, &grown, sizeof grown);
    trace->out_of_memory |= !grown;
    return grown;
}

static void *allocate_counted(struct trace *trace, uint64_t count, size_t item_size) {
    void *items =
        count <= TRACE_MAX_CELLS - trace->cell_count ? calloc(count + 1, item_size) : NULL;
    if (items) trace->cell_count += count;
    trace->out_of_memory |= !items;
    return items;
}

// A name is stored between quotes and printed to terminals, so it must not be able to leave either.
static char plain_character(const char *text, size_t i) {
    unsigned char byte = text[i];
    bool c1_control = i > 0 && (unsigned char)text[i - 1] == 0xc2 && byte >= 0x80 && byte < 0xa0;
    return byte < ' ' || byte == '"' || byte == 0x7f || c1_control ? '?' : text[i];
}

static bool equals_kept(const char *kept, const char *text) {
    size_t i = 0;
    while (text[i] && kept[i] == plain_character(text, i)) i++;
    return !text[i] && !kept[i];
}

static const char *keep_string(struct trace *trace, const char *text) {
    char *copy = strdup(text);
    if (!copy || !make_room(trace, &trace->strings, trace->string_count, sizeof copy)) {
        free(copy);
        trace->out_of_memory = true;
        return "";
    }
    for (size_t i = 0; text[i]; i++) copy[i] = plain_character(text, i);
    return trace->strings[trace->string_count++] = copy;
}

struct trace trace_start(uint32_t lanes, struct trace_limits limits) {
    return (struct trace){
        .device = "", .driver = "", .lanes = lanes, .source_hash = HASH_START, .limits = limits};
}

static void free_rows(struct trace_row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) free(rows[i].cells);
    free(rows);
}

void trace_free(struct trace *trace) {
    for (size_t i = 0; i < trace->launch_count; i++) {
        struct trace_launch *launch = &trace->launches[i];
        for (size_t block = 0; block < launch->block_count; block++)
            free_rows(launch->blocks[block].rows, launch->blocks[block].row_count);
        free(launch->blocks);
        free_rows(launch->buffers, launch->buffer_count);
    }
    for (size_t i = 0; i < trace->string_count; i++) free(trace->strings[i]);
    free(trace->strings);
    free(trace->launches);
    free(trace->arrays);
    *trace = (struct trace){0};
}

void trace_set_hardware(struct trace *trace, const char *device, const char *driver) {
    trace->from_hardware = true;
    trace->device = keep_string(trace, device);
    trace->driver = keep_string(trace, driver);
}

bool trace_add_source(struct trace *trace, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    uint64_t hash = trace->source_hash;
    uint32_t last_bytes = 0;
    int previous = '\n';
    for (uint64_t length = 1;; length++) {
        int byte = getc(file);
        if (byte == EOF) break;
        if (byte != '\r') hash = hash_byte(hash, previous = byte);
        last_bytes = last_bytes << 8 | byte;
        if (length == 3 && last_bytes == 0xefbbbf) hash = trace->source_hash;
    }
    trace->source_hash = previous == '\n' ? hash : hash_byte(hash, '\n');
    bool whole = !ferror(file);
    return fclose(file) == 0 && whole;
}

uint64_t trace_grid_blocks(const struct trace_launch *launch) {
    return (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

bool trace_same_shape(const struct trace_launch *launch, const struct trace_launch *other) {
    return memcmp(launch->grid, other->grid, sizeof launch->grid) == 0 &&
           memcmp(launch->threads, other->threads, sizeof launch->threads) == 0;
}

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

// clang calls a lambda's type "(lambda at FILE:LINE:COLUMN)". A kernel's name must not depend on
// where its source lies, so "(lambda)" is kept.
static const char *keep_kernel_name(struct trace *trace, const char *kernel) {
    char *name = (char *)keep_string(trace, kernel);
    for (char *place = name; (place = strstr(place, "(lambda at "));) {
        place += strlen("(lambda");
        for (char *colon = strchr(place, ':'); colon; colon = strchr(colon + 1, ':')) {
            char *end = colon + strspn(colon, ":0123456789");
            if (*end != ')') continue;
            memmove(place, end, strlen(end) + 1);
            break;
        }
    }
    return name;
}

uint64_t trace_add_launch(struct trace *trace, const char *kernel, const uint32_t grid[3],
                          const uint32_t threads[3]) {
    uint64_t number = trace->total_launches++;
    if (number >= trace->limits.launches || trace->out_of_memory) return number;
    if (!make_room(trace, &trace->launches, number, sizeof *trace->launches)) return number;
    struct trace_launch *launch = &trace->launches[trace->launch_count++];
    *launch = (struct trace_launch){.kernel = keep_kernel_name(trace, kernel)};
    memcpy(launch->grid, grid, sizeof launch->grid);
    memcpy(launch->threads, threads, sizeof launch->threads);
    uint64_t blocks = smaller(trace_grid_blocks(launch), trace->limits.blocks);
    launch->blocks = allocate_counted(trace, blocks, sizeof *launch->blocks);
    launch->block_count = launch->blocks ? blocks : 0;
    return number;
}

static struct trace_block *recorded_block(struct trace *trace, uint64_t launch, uint64_t block) {
    if (launch >= trace->launch_count || block >= trace->launches[launch].block_count) return NULL;
    return &trace->launches[launch].blocks[block];
}

static uint64_t hash_word(uint64_t hash, uint64_t word) {
    for (int shift = 0; shift < 64; shift += 8) hash = hash_byte(hash, word >> shift);
    return hash ^ hash >> 32;
}

void trace_note_scalar(struct trace *trace, uint64_t launch, uint64_t block, uint64_t bits) {
    if (launch < trace->launch_count)
        trace->launches[launch].scalar_fingerprint += hash_word(hash_word(HASH_START, block), bits);
}

bool trace_add_barrier(struct trace *trace, uint64_t launch, uint64_t block) {
    if (launch < trace->launch_count)
        trace->launches[launch].barrier_fingerprint += hash_word(HASH_START, block);
    struct trace_block *record = recorded_block(trace, launch, block);
    if (!record) return false;
    record->barrier_count++;
    return record->cell_count < trace->limits.history;
}

size_t trace_declare_array(struct trace *trace, struct trace_array array) {
    const char *slash = strrchr(array.file, '/');
    if (slash) array.file = slash + 1;
    for (size_t i = 0; i < trace->array_count; i++) {
        const struct trace_array *known = &trace->arrays[i];
        if (known->line == array.line && known->type == array.type &&
            known->dynamic == array.dynamic && equals_kept(known->name, array.name) &&
            equals_kept(known->file, array.file))
            return i;
    }
    if (!make_room(trace, &trace->arrays, trace->array_count, sizeof array)) return SIZE_MAX;
    array.name = keep_string(trace, array.name);
    array.file = keep_string(trace, array.file);
    trace->arrays[trace->array_count] = array;
    return trace->array_count++;
}

static struct trace_row *add_row(struct trace *trace, struct trace_row **rows, size_t *count,
                                 struct trace_row row) {
    if (!make_room(trace, rows, *count, sizeof row)) return NULL;
    row.cell_count = smaller(row.total_cells, trace->limits.cells);
    row.cells = allocate_counted(trace, row.cell_count, sizeof *row.cells);
    if (!row.cells) return NULL;
    for (size_t i = 0; i < row.cell_count; i++) row.cells[i].state = TRACE_UNDEFINED;
    (*rows)[*count] = row;
    return &(*rows)[(*count)++];
}

struct trace_row *trace_add_shared(struct trace *trace, uint64_t launch, uint64_t block,
                                   uint32_t barrier_line, struct trace_array array,
                                   uint64_t total_cells) {
    struct trace_block *record = recorded_block(trace, launch, block);
    size_t index = record ? trace_declare_array(trace, array) : SIZE_MAX;
    if (index == SIZE_MAX || total_cells == 0) return NULL;
    struct trace_row *row = add_row(trace, &record->rows, &record->row_count,
                                    (struct trace_row){.name = trace->arrays[index].name,
                                                       .type = array.type,
                                                       .total_cells = total_cells,
                                                       .array = index,
                                                       .barrier = record->barrier_count,
                                                       .line = barrier_line});
    if (row) record->cell_count += row->cell_count;
    return row;
}

struct trace_row *trace_add_buffer(struct trace *trace, uint64_t launch, uint64_t allocation,
                                   const char *name, enum trace_type type, uint64_t total_cells) {
    if (launch >= trace->launch_count || total_cells == 0) return NULL;
    struct trace_launch *record = &trace->launches[launch];
    return add_row(trace, &record->buffers, &record->buffer_count,
                   (struct trace_row){.name = keep_string(trace, name),
                                      .type = type,
                                      .total_cells = total_cells,
                                      .allocation = allocation});
}

void trace_fill_row(struct trace_row *row, const void *bytes) {
    size_t size = trace_type_size(row->type);
    for (size_t i = 0; i < row->cell_count; i++) {
        row->cells[i] = (struct trace_cell){0, TRACE_DEFINED};
        memcpy(&row->cells[i].bits, (const char *)bytes + i * size, size); // GPUs are little-endian
    }
}

bool trace_parse_limits(const char *text, struct trace_limits *limits) {
    for (;;) {
        char name[16], digits[24];
        int length = 0;
        uint64_t value;
        if (sscanf(text, "%15[a-z]=%23[0-9]%n", name, digits, &length) != 2) return false;
        uint64_t *limit = strcmp(name, "launches") == 0  ? &limits->launches
                          : strcmp(name, "blocks") == 0  ? &limits->blocks
                          : strcmp(name, "cells") == 0   ? &limits->cells
                          : strcmp(name, "history") == 0 ? &limits->history
                                                         : NULL;
        if (!limit || !trace_parse_number(digits, &value) || value == 0) return false;
        *limit = value;
        text += length;
        if (*text != ',') return *text == '\0';
        text++;
    }
}
