#include "tests/support/traces.h"

#include "gpu/trace/internal.h"
#include "tests/support/test.h"

static void append_sealed(char **text, const char *record, size_t length) {
    append_text(text, "%.*s #%04x\n", (int)length, record, trace_line_check(record, length));
}

const char *sealed_trace(const char *records) {
    char *text = NULL;
    append_text(&text, "warpstep-trace %d\n", TRACE_VERSION);
    for (const char *line = records; *line; line = strchr(line, '\n') + 1)
        append_sealed(&text, line, strcspn(line, "\n"));
    const char *end =
        keep(format_text("end launches %zu lines %zu", count_occurrences(records, "\nlaunch "),
                         count_occurrences(records, "\n") + 2));
    append_sealed(&text, end, strlen(end));
    char *copy = keep(format_text("%s", text));
    arrfree(text);
    return copy;
}

static const char *read_text(const char *text, struct trace *trace) {
    struct trace_error error = {""};
    FILE *file = fmemopen((void *)text, strlen(text), "r");
    assert_non_null(file);
    trace_read(file, "t", trace, &error);
    fclose(file);
    return keep(format_text("%s", error.message));
}

struct trace trace_of(const char *records) {
    struct trace trace;
    assert_string_equal(read_text(sealed_trace(records), &trace), "");
    return trace;
}

const char *refusal_of(const char *text) {
    struct trace trace;
    const char *refusal = read_text(text, &trace);
    trace_free(&trace);
    return refusal;
}

const char *text_of_trace(const struct trace *trace) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    assert_true(trace_write(trace, file));
    fclose(file);
    return keep(text);
}
