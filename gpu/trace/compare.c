// Compares two traces cell by cell, in the order of the run.
#include "gpu/trace/internal.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

static const struct {
    double relative, absolute;
} TOLERANCES[TRACE_TYPE_COUNT] = {
    [TRACE_F16] = {2e-3, 1e-4}, [TRACE_F32] = {1e-5, 1e-6}, [TRACE_F64] = {1e-12, 1e-13}};

static double magnitude(double value) { return value < 0 ? -value : value; }

static bool floats_agree(enum trace_type type, uint64_t expected_bits, uint64_t actual_bits) {
    double expected = trace_float_value(type, expected_bits);
    double actual = trace_float_value(type, actual_bits);
    if (isnan(expected) || isnan(actual)) return isnan(expected) && isnan(actual);
    if (isinf(expected) || isinf(actual)) return expected == actual;
    return magnitude(expected - actual) <=
           TOLERANCES[type].absolute + TOLERANCES[type].relative * magnitude(expected);
}

enum trace_verdict trace_compare_cells(enum trace_type type, struct trace_cell expected,
                                       struct trace_cell actual) {
    if (expected.state == TRACE_UNORDERED || actual.state == TRACE_UNORDERED)
        return TRACE_CELL_UNORDERED;
    if (expected.state != TRACE_DEFINED) return TRACE_CELL_SKIPPED;
    bool agree = actual.state == TRACE_DEFINED &&
                 (trace_type_is_float(type) ? floats_agree(type, expected.bits, actual.bits)
                                            : expected.bits == actual.bits);
    return agree ? TRACE_CELL_EQUAL : TRACE_CELL_DIFFERENT;
}

const char *trace_side_name(const struct trace *expected, const struct trace *actual,
                            const struct trace *side) {
    if (expected->from_hardware == actual->from_hardware)
        return side == expected ? "first" : "second";
    return side->from_hardware ? "hardware" : "simulator";
}

struct walk {
    const struct trace *expected, *actual;
    const char *expected_name, *actual_name;
    trace_pair_visitor *visit;
    void *context;
    struct trace_comparison result;
    char place[256];
};

__attribute__((format(printf, 2, 3))) static void differ(struct walk *walk, const char *format,
                                                         ...) {
    if (walk->result.differences++) return;
    char what[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    snprintf(walk->result.first_difference, sizeof walk->result.first_difference, "%s%s",
             walk->place, what);
}

// Makes `place` name a launch, and returns how long that is, for a block or a row to be added.
static size_t stand_at_launch(struct walk *walk, uint64_t launch) {
    return snprintf(walk->place, sizeof walk->place, "launch %" PRIu64 " (%.80s), ", launch + 1,
                    walk->expected->launches[launch].kernel);
}

static void stand_at_row(struct walk *walk, const struct trace_pair *pair) {
    size_t length = stand_at_launch(walk, pair->launch);
    const struct trace_row *row = pair->expected;
    if (pair->is_buffer)
        snprintf(walk->place + length, sizeof walk->place - length, "buffer %.50s", row->name);
    else
        snprintf(walk->place + length, sizeof walk->place - length,
                 "block %" PRIu64 ", barrier %" PRIu64 " (line %" PRIu32 "), array %.50s",
                 pair->block, row->barrier, row->line, row->name);
}

static void compare_cell(struct walk *walk, struct trace_pair *pair, size_t i) {
    enum trace_type type = pair->expected->type;
    struct trace_cell expected = pair->expected->cells[i], actual = pair->actual->cells[i];
    enum trace_verdict verdict = trace_compare_cells(type, expected, actual);
    walk->result.cells[verdict]++;
    if (verdict != TRACE_CELL_DIFFERENT) return;
    if (pair->first_difference == SIZE_MAX) pair->first_difference = i;
    char expected_text[TRACE_CELL_TEXT_SIZE], actual_text[TRACE_CELL_TEXT_SIZE];
    trace_cell_text(type, expected, expected_text);
    trace_cell_text(type, actual, actual_text);
    differ(walk, ", cell %zu: %s %s, %s %s", i, walk->expected_name, expected_text,
           walk->actual_name, actual_text);
}

// A GPU's recorder learns of an array only when a thread passes its declaration. Until then the
// simulator's cells are all undefined, and the missing row is no difference.
static void compare_missing_row(struct walk *walk, const struct trace_row *row) {
    bool defined = false;
    for (size_t i = 0; i < row->cell_count; i++) {
        defined |= row->cells[i].state == TRACE_DEFINED;
        walk->result.cells[TRACE_CELL_UNORDERED] += row->cells[i].state == TRACE_UNORDERED;
    }
    if (defined) differ(walk, ": the %s trace does not have it", walk->actual_name);
}

static void compare_pair(struct walk *walk, struct trace_pair pair) {
    const struct trace_row *expected = pair.expected, *actual = pair.actual;
    stand_at_row(walk, &pair);
    if (!actual) {
        compare_missing_row(walk, expected);
        return;
    }
    if (expected->type != actual->type || expected->total_cells != actual->total_cells) {
        differ(walk, ": %s %" PRIu64 " cells of %s, %s %" PRIu64 " cells of %s",
               walk->expected_name, expected->total_cells, trace_type_name(expected->type),
               walk->actual_name, actual->total_cells, trace_type_name(actual->type));
        return;
    }
    pair.cell_count =
        expected->cell_count < actual->cell_count ? expected->cell_count : actual->cell_count;
    pair.first_difference = SIZE_MAX;
    for (size_t i = 0; i < pair.cell_count; i++) compare_cell(walk, &pair, i);
    if (walk->visit) walk->visit(walk->context, &pair);
}

static void compare_block(struct walk *walk, uint64_t launch, uint64_t block, bool barriers_vary) {
    const struct trace_block *expected = &walk->expected->launches[launch].blocks[block];
    const struct trace_block *actual = &walk->actual->launches[launch].blocks[block];
    uint64_t last_barrier = actual->barrier_count;
    if (actual->row_count && actual->cell_count >= walk->actual->limits.history)
        last_barrier = actual->rows[actual->row_count - 1].barrier;
    for (size_t i = 0; i < expected->row_count && expected->rows[i].barrier <= last_barrier; i++) {
        const struct trace_row *row = &expected->rows[i];
        compare_pair(
            walk, (struct trace_pair){.launch = launch,
                                      .block = block,
                                      .expected = row,
                                      .actual = trace_matching_shared(walk->expected, launch, block,
                                                                      row, walk->actual)});
    }
    if (expected->barrier_count == actual->barrier_count || barriers_vary) return;
    stand_at_launch(walk, launch);
    differ(walk, "block %" PRIu64 ": %s %" PRIu64 " barrier%s, %s %" PRIu64, block,
           walk->expected_name, expected->barrier_count, expected->barrier_count == 1 ? "" : "s",
           walk->actual_name, actual->barrier_count);
}

static void shape_text(const struct trace_launch *launch, char *text, size_t size) {
    snprintf(text, size,
             "%" PRIu32 "x%" PRIu32 "x%" PRIu32 " blocks of %" PRIu32 "x%" PRIu32 "x%" PRIu32,
             launch->grid[0], launch->grid[1], launch->grid[2], launch->threads[0],
             launch->threads[1], launch->threads[2]);
}

static void compare_launch(struct walk *walk, uint64_t index) {
    const struct trace_launch *expected = &walk->expected->launches[index];
    const struct trace_launch *actual = &walk->actual->launches[index];
    stand_at_launch(walk, index);
    if (strcmp(expected->kernel, actual->kernel) != 0) {
        differ(walk, "kernel: the %s trace launches %.80s", walk->actual_name, actual->kernel);
        return;
    }
    if (!trace_same_shape(expected, actual)) {
        char expected_shape[80], actual_shape[80];
        shape_text(expected, expected_shape, sizeof expected_shape);
        shape_text(actual, actual_shape, sizeof actual_shape);
        differ(walk, "shape: %s %s, %s %s", walk->expected_name, expected_shape, walk->actual_name,
               actual_shape);
        return;
    }
    for (size_t block = 0; block < expected->block_count && block < actual->block_count; block++)
        compare_block(walk, index, block, expected->barriers_vary || actual->barriers_vary);
    for (size_t i = 0; i < expected->buffer_count; i++) {
        const struct trace_row *row = &expected->buffers[i];
        compare_pair(walk, (struct trace_pair){
                               .launch = index,
                               .is_buffer = true,
                               .expected = row,
                               .actual = trace_find_buffer(walk->actual, index, row->allocation)});
    }
}

struct trace_comparison trace_compare(const struct trace *expected, const struct trace *actual,
                                      trace_pair_visitor *visit, void *context) {
    struct walk walk = {.expected = expected,
                        .actual = actual,
                        .expected_name = trace_side_name(expected, actual, expected),
                        .actual_name = trace_side_name(expected, actual, actual),
                        .visit = visit,
                        .context = context};
    for (size_t i = 0; i < expected->launch_count && i < actual->launch_count; i++)
        compare_launch(&walk, i);
    walk.place[0] = '\0';
    if (expected->total_launches != actual->total_launches)
        differ(&walk, "the number of launches: %s %" PRIu64 ", %s %" PRIu64, walk.expected_name,
               expected->total_launches, walk.actual_name, actual->total_launches);
    return walk.result;
}
