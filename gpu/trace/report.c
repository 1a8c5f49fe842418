// Prints two traces row under row, then what was left out and the verdict.
#include "gpu/trace/internal.h"

#include <inttypes.h>
#include <string.h>

enum { MATCHING_ROWS_SHOWN = 24, DIFFERING_ROWS_SHOWN = 4, CELL_COLUMNS = 84, CELLS_BEFORE = 4 };

struct report {
    FILE *out;
    const struct trace *expected, *actual;
    bool all_rows;
    uint64_t launches_headed, matching_rows, differing_rows, rows_not_shown;
};

static int column_width(const struct trace_pair *pair, size_t i) {
    char expected[TRACE_CELL_TEXT_SIZE], actual[TRACE_CELL_TEXT_SIZE];
    trace_cell_text(pair->expected->type, pair->expected->cells[i], expected);
    trace_cell_text(pair->actual->type, pair->actual->cells[i], actual);
    return 1 + (int)(strlen(expected) > strlen(actual) ? strlen(expected) : strlen(actual));
}

static size_t cells_that_fit(const struct trace_pair *pair, size_t first) {
    size_t end = first;
    for (int columns = 0; end < pair->cell_count; end++) {
        columns += column_width(pair, end);
        if (columns > CELL_COLUMNS) break;
    }
    return end;
}

// With no row, prints the line that points at the differing cells.
static void print_cells(const struct report *report, const struct trace_pair *pair,
                        const char *label, const struct trace_row *row, size_t first, size_t end) {
    fprintf(report->out, "    %-9s", label);
    int gap = 0;
    for (size_t i = first; i < end; i++) {
        char text[TRACE_CELL_TEXT_SIZE] = "^";
        gap += column_width(pair, i);
        if (row)
            trace_cell_text(row->type, row->cells[i], text);
        else if (trace_compare_cells(pair->expected->type, pair->expected->cells[i],
                                     pair->actual->cells[i]) != TRACE_CELL_DIFFERENT)
            continue;
        fprintf(report->out, "%*s", gap, text);
        gap = 0;
    }
    fputc('\n', report->out);
}

static void print_row_heading(struct report *report, const struct trace_pair *pair, size_t first,
                              size_t end) {
    const struct trace_row *row = pair->expected;
    if (report->launches_headed <= pair->launch) {
        report->launches_headed = pair->launch + 1;
        fprintf(report->out, "\nlaunch %" PRIu64 ": %s\n", pair->launch + 1,
                report->expected->launches[pair->launch].kernel);
    }
    if (pair->is_buffer)
        fprintf(report->out, "  after the launch: %s", row->name);
    else
        fprintf(report->out, "  block %" PRIu64 ", barrier %" PRIu64 " (line %" PRIu32 "): %s",
                pair->block, row->barrier, row->line, row->name);
    if (end - first < row->total_cells)
        fprintf(report->out, ", cells %zu to %zu of %" PRIu64, first, end - 1, row->total_cells);
    fputc('\n', report->out);
}

static void print_pair(void *context, const struct trace_pair *pair) {
    struct report *report = context;
    bool differs = pair->first_difference != SIZE_MAX;
    bool room = differs ? report->differing_rows++ < DIFFERING_ROWS_SHOWN
                        : report->matching_rows++ < MATCHING_ROWS_SHOWN;
    if (!room && !report->all_rows) {
        report->rows_not_shown++;
        return;
    }
    size_t first = 0, end = report->all_rows ? pair->cell_count : cells_that_fit(pair, 0);
    for (size_t before = CELLS_BEFORE; differs && pair->first_difference >= end; before--) {
        first = pair->first_difference > before ? pair->first_difference - before : 0;
        end = cells_that_fit(pair, first);
    }
    print_row_heading(report, pair, first, end);
    const struct trace *expected = report->expected, *actual = report->actual;
    print_cells(report, pair, trace_side_name(expected, actual, expected), pair->expected, first,
                end);
    print_cells(report, pair, trace_side_name(expected, actual, actual), pair->actual, first, end);
    if (differs) print_cells(report, pair, "", NULL, first, end);
}

static void print_origin(const struct report *report, const struct trace *trace) {
    fprintf(report->out, "%-10s", trace_side_name(report->expected, report->actual, trace));
    if (trace->from_hardware) fprintf(report->out, "%s, driver %s, ", trace->device, trace->driver);
    fprintf(report->out, "%" PRIu32 " lanes, source %016" PRIx64 "\n", trace->lanes,
            trace->source_hash);
}

struct left_out {
    uint64_t launches, blocks, barriers, cells;
};

static uint64_t cells_left_out(const struct trace_row *rows, size_t count) {
    uint64_t cells = 0;
    for (size_t i = 0; i < count; i++) cells += rows[i].total_cells - rows[i].cell_count;
    return cells;
}

static struct left_out count_left_out(const struct trace *trace) {
    struct left_out left = {.launches = trace->total_launches - trace->launch_count};
    for (size_t i = 0; i < trace->launch_count; i++) {
        const struct trace_launch *launch = &trace->launches[i];
        bool has_rows = false;
        left.cells += cells_left_out(launch->buffers, launch->buffer_count);
        for (size_t j = 0; j < launch->block_count; j++) {
            const struct trace_block *block = &launch->blocks[j];
            if (block->row_count == 0) continue;
            has_rows = true;
            left.cells += cells_left_out(block->rows, block->row_count);
            left.barriers += block->barrier_count - block->rows[block->row_count - 1].barrier;
        }
        if (has_rows) left.blocks += trace_grid_blocks(launch) - launch->block_count;
    }
    return left;
}

static void print_left_out(FILE *out, const char *part, uint64_t count, const char *one,
                           const char *limit, uint64_t value) {
    const char *plural = count == 1 ? "" : strcmp(one, "launch") == 0 ? "es" : "s";
    if (count)
        fprintf(out, "left out: %s%" PRIu64 " later %s%s (limit %s=%" PRIu64 ")\n", part, count,
                one, plural, limit, value);
}

static void print_notes(const struct report *report) {
    const struct trace *expected = report->expected, *actual = report->actual;
    FILE *out = report->out;
    if (report->rows_not_shown)
        fprintf(out,
                "compared but not shown: %" PRIu64
                " of the rows (see --all, or ALL_ROWS=1 for make)\n",
                report->rows_not_shown);
    struct left_out left = count_left_out(expected);
    const struct trace_limits *limits = &expected->limits;
    print_left_out(out, "", left.launches, "launch", "launches", limits->launches);
    print_left_out(out, "the shared memory of ", left.blocks, "block", "blocks", limits->blocks);
    print_left_out(out, "", left.barriers, "barrier", "history", limits->history);
    print_left_out(out, "", left.cells, "cell", "cells", limits->cells);
    if (memcmp(limits, &actual->limits, sizeof *limits) != 0)
        fputs("note: the traces have different limits; only what both hold is compared\n", out);
    if (expected->source_hash != actual->source_hash)
        fputs("note: the source was changed between the two traces\n", out);
    if (expected->lanes != actual->lanes)
        fprintf(out,
                "note: warps have %" PRIu32 " lanes in one trace and %" PRIu32 " in the other\n",
                expected->lanes, actual->lanes);
}

static enum trace_diff_status print_comparison(struct report *report) {
    print_origin(report, report->expected);
    print_origin(report, report->actual);
    struct trace_comparison result =
        trace_compare(report->expected, report->actual, print_pair, report);
    fputc('\n', report->out);
    print_notes(report);
    if (!result.differences && !result.cells[TRACE_CELL_EQUAL])
        fputs("note: no value was compared, only launches and barriers; a trace holds shared "
              "arrays and allocated buffers, not __device__ variables\n",
              report->out);
    if (result.differences) fprintf(report->out, "first difference: %s\n", result.first_difference);
    fprintf(report->out, "%s: %" PRIu64 " cell%s equal", result.differences ? "DIFFERENT" : "match",
            result.cells[TRACE_CELL_EQUAL], result.cells[TRACE_CELL_EQUAL] == 1 ? "" : "s");
    static const char *const counted[TRACE_VERDICT_COUNT] = {
        [TRACE_CELL_DIFFERENT] = "different",
        [TRACE_CELL_SKIPPED] = "without a value (?)",
        [TRACE_CELL_UNORDERED] = "order-dependent (~)"};
    for (int verdict = TRACE_CELL_DIFFERENT; verdict < TRACE_VERDICT_COUNT; verdict++)
        if (result.cells[verdict])
            fprintf(report->out, ", %" PRIu64 " %s", result.cells[verdict], counted[verdict]);
    fputc('\n', report->out);
    return result.differences ? TRACE_DIFF_DIFFERENT : TRACE_DIFF_MATCH;
}

enum trace_diff_status trace_diff_files(const char *expected_path, const char *actual_path,
                                        bool all_rows, FILE *out, FILE *errors) {
    struct trace first = {0}, second = {0};
    struct trace_error error;
    enum trace_diff_status status = TRACE_DIFF_REFUSED;
    if (trace_load(expected_path, &first, &error) && trace_load(actual_path, &second, &error) &&
        trace_check_same_program(&first, &second, actual_path, &error)) {
        // Only the simulator knows which cells have no value, so it leads in either order.
        bool swap = first.from_hardware && !second.from_hardware;
        status = print_comparison(&(struct report){.out = out,
                                                   .expected = swap ? &second : &first,
                                                   .actual = swap ? &first : &second,
                                                   .all_rows = all_rows});
    } else {
        fprintf(errors, "%s\n", error.message);
    }
    trace_free(&first);
    trace_free(&second);
    return status;
}
