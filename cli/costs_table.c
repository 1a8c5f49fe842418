#include "cli/excerpt.h"
#include "cli/findings.h"
#include "sim/inspect/cells.h"
#include "tui/canvas.h"

#include <inttypes.h>

enum { SOURCE_COLUMNS = 60, NAME_COLUMNS = 400 };

// A column is left out if it would be empty for the whole kernel.
static const char *const HEADINGS[] = {"work",      "flops",     "bytes",     "sectors/req",
                                       "shared",    "conflicts", "divergent", "atomics",
                                       "contended", "barriers"};
enum { COLUMN_COUNT = COUNT_OF(HEADINGS) };

typedef struct {
    Label cells[COLUMN_COUNT];
} TableRow;

static Label count_label(uint64_t count, bool is_shown) {
    return is_shown || count ? label_format("%" PRIu64, count) : (Label){""};
}

static TableRow row_of(const Counters *c) {
    return (TableRow){{
        count_label(c->work, true),
        count_label(c->flops, false),
        count_label(c->bytes_read + c->bytes_written, false),
        c->global_requests ? label_format("%.1f", (double)c->sectors / (double)c->global_requests)
                           : (Label){""},
        count_label(c->shared_requests, false),
        count_label(c->bank_conflicts, c->shared_requests),
        c->branches ? label_format("%" PRIu64 "/%" PRIu64, c->divergent_branches, c->branches)
                    : (Label){""},
        count_label(c->atomics, false),
        count_label(c->contended_atomics, c->atomics),
        count_label(c->barriers, false),
    }};
}

// No cell is wider than its heading or its total.
static void print_row(FILE *stream, const char *name, const TableRow *row, const TableRow *total,
                      const char *source) {
    char *text = NULL;
    append_text(&text, "%5s", name);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        int width = (int)LARGER(strlen(HEADINGS[i]), strlen(total->cells[i].text));
        if (*total->cells[i].text)
            append_text(&text, " %*s", width + 1, row ? row->cells[i].text : HEADINGS[i]);
    }
    char *shown = shown_text(source + strspn(source, " \t"), SOURCE_COLUMNS);
    (void)fprintf(stream, "%s%s%s\n", text, *shown ? "  " : "", shown);
    free(shown);
    arrfree(text);
}

static void print_lines(FILE *stream, const KernelCosts *kernel, const TableRow *total) {
    char *text = NULL;
    for (size_t i = 0; i < arrlenu(kernel->lines); i++) {
        const LineCosts *line = &kernel->lines[i];
        if (i == 0 || strcmp(line->file, line[-1].file) != 0) {
            print_row(stream, "line", NULL, total, line->file);
            free(text);
            text = read_file(line->file, NULL);
        }
        char *source = source_line(text, line->line);
        TableRow row = row_of(&line->counters);
        print_row(stream, label_format("%d", line->line).text, &row, total, source ? source : "");
        free(source);
    }
    free(text);
}

static void print_kernel(FILE *stream, const KernelCosts *kernel) {
    char *name = shown_text(kernel->kernel->name, NAME_COLUMNS);
    (void)fprintf(stream,
                  "costs of %s: %" PRIu64 " launch%s, %" PRIu64 " block%s, %" PRIu64 " thread%s\n",
                  name, kernel->launches, kernel->launches == 1 ? "" : "es", kernel->blocks,
                  kernel->blocks == 1 ? "" : "s", kernel->threads, kernel->threads == 1 ? "" : "s");
    free(name);
    TableRow total = row_of(&kernel->total);
    print_lines(stream, kernel, &total);
    print_row(stream, "total", &total, &total, "");
    (void)fprintf(stream, "depth %" PRIu64, kernel->depth);
    uint64_t bytes = kernel->total.bytes_read + kernel->total.bytes_written;
    if (bytes && kernel->total.flops)
        (void)fprintf(stream, "; %.3g flops a byte", (double)kernel->total.flops / (double)bytes);
    (void)fputs("\n\n", stream);
}

void print_costs(FILE *stream, const KernelCosts *kernels) {
    canvas_set_locale();
    for (size_t i = 0; i < arrlenu(kernels); i++) print_kernel(stream, &kernels[i]);
}
