// Fuzzes the trace reader. What it accepts must be written and read back as a matching trace.
#include "gpu/trace/internal.h"
#include "tests/support/fuzz.h"

static bool read_bytes(char *bytes, size_t size, struct trace *trace) {
    struct trace_error error;
    FILE *file = fmemopen(bytes, size, "r");
    bool read = file && trace_read(file, "fuzz", trace, &error);
    if (file) fclose(file);
    return read;
}

static void check_round_trip(char *bytes, size_t size) {
    struct trace trace, again;
    if (!read_bytes(bytes, size, &trace)) return;
    char *text;
    FILE *file = open_memstream(&text, &size);
    if (!file || !trace_write(&trace, file) || fclose(file) != 0) abort();
    if (!read_bytes(text, size, &again)) abort();
    if (trace.cell_count != again.cell_count || trace.total_launches != again.total_launches)
        abort();
    trace_compare(&trace, &again, NULL, NULL);
    trace_merge(&trace, &again);
    trace_free(&trace);
    trace_free(&again);
    free(text);
}

// Almost no mutation would get past a line's check, so the checks are also tried repaired.
static void repair_checks(char *bytes, size_t size) {
    for (char *line = bytes, *end; (end = memchr(line, '\n', bytes + size - line));
         line = end + 1) {
        if (line == bytes || end - line < TRACE_CHECK_LENGTH) continue;
        char check[TRACE_CHECK_LENGTH + 1], *start = end - TRACE_CHECK_LENGTH;
        snprintf(check, sizeof check, " #%04x", trace_line_check(line, start - line) & 0xffff);
        memcpy(start, check, TRACE_CHECK_LENGTH);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *bytes = malloc(size + 1);
    if (!bytes) return 0;
    memcpy(bytes, data, size);
    check_round_trip(bytes, size);
    repair_checks(bytes, size);
    check_round_trip(bytes, size);
    free(bytes);
    return 0;
}
