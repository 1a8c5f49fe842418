#include "cli/findings.h"

#include "cli/excerpt.h"
#include "sim/check/span.h"
#include "tui/canvas.h"

#include <inttypes.h>
#include <unistd.h>

enum { WIDEST_SOURCE = 200, WIDEST_TEXT = 4096 };

static const char RED[] = "1;31", YELLOW[] = "1;33", CYAN[] = "1;36", BLUE[] = "1;34", BOLD[] = "1";

typedef struct {
    FILE *stream;
    bool colour;
    const char *accent;
    int gutter; // the width of the longest line number
} Printer;

// An underline, in columns of the screen.
typedef struct {
    int start, end;
    const char *label;
    bool is_primary;
} Mark;

bool stream_wants_colour(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(no_colour && *no_colour) && terminal &&
           strcmp(terminal, "dumb") != 0;
}

// `style` may be NULL. Whatever the text holds, it stays text. Spaces at its end are dropped.
PRINTF_LIKE(3, 4)
static void put(const Printer *printer, const char *style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    char *shown = shown_text(text, WIDEST_TEXT);
    if (printer->colour && style)
        (void)fprintf(printer->stream, "\033[%sm%s\033[0m", style, shown);
    else
        (void)fputs(shown, printer->stream);
    free(shown);
    free(text);
}

static void end_line(const Printer *printer) { (void)fputc('\n', printer->stream); }

static int columns_before(const char *line, size_t index) {
    char *start = format_text("%.*s", (int)index, line);
    int columns = text_columns(start);
    free(start);
    return SMALLER(columns, WIDEST_SOURCE);
}

static const char *style_of(const Printer *printer, const Mark *mark) {
    return mark->is_primary ? printer->accent : BLUE;
}

// The rightmost label follows its underline. The others hang below theirs, from right to left.
static void print_marks(const Printer *printer, const Mark *marks) {
    put(printer, BLUE, "%*s |", printer->gutter, "");
    int column = -1;
    const Mark *last = &marks[arrlen(marks) - 1];
    for (const Mark *mark = marks; mark <= last; mark++) {
        int end = mark < last && mark[1].start > mark->start ? SMALLER(mark->end, mark[1].start)
                                                             : mark->end;
        if (mark < last && mark[1].start == mark->start) continue;
        char *line = format_text("%*s", LARGER(end - mark->start, 1), "");
        memset(line, mark->is_primary ? '^' : '-', strlen(line));
        put(printer, style_of(printer, mark), "%*s%s", mark->start - column, "", line);
        column = mark->start + (int)strlen(line);
        free(line);
    }
    put(printer, style_of(printer, last), " %s", last->label);
    end_line(printer);
    for (const Mark *mark = last; mark-- > marks;) {
        put(printer, BLUE, "%*s |", printer->gutter, "");
        put(printer, style_of(printer, mark), " %*s%s", mark->start, "", mark->label);
        end_line(printer);
    }
}

static int compare_marks(const void *left, const void *right) {
    const Mark *a = left, *b = right;
    if (a->start != b->start) return a->start - b->start;
    return a->is_primary != b->is_primary ? a->is_primary - b->is_primary
                                          : strcmp(b->label, a->label);
}

static bool is_in(const Location *location, const char *file) {
    return strcmp(location->file, file) == 0;
}

static void print_line(const Printer *printer, const Finding *finding, const char *file,
                       const char *text, int number) {
    char *line = source_line(text, number);
    // The compiler's columns count a byte order mark.
    int skipped = line && number == 1 && starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    Mark *marks = NULL;
    for (size_t i = 0; i < arrlenu(finding->locations); i++) {
        const Location *location = &finding->locations[i];
        if (!is_in(location, file) || location->line != number) continue;
        Mark mark = {.label = location->label, .is_primary = i == 0};
        if (line) {
            SourceSpan span = span_at(line, strlen(line), location->column - skipped);
            mark.start = columns_before(line, span.start);
            mark.end = columns_before(line, span.end);
        }
        arrput(marks, mark);
    }
    char *shown = shown_text(line ? line : "(the source is not available)", WIDEST_SOURCE);
    put(printer, BLUE, "%*d |", printer->gutter, number);
    put(printer, NULL, " %s", shown);
    end_line(printer);
    if (marks) {
        qsort(marks, arrlenu(marks), sizeof *marks, compare_marks);
        print_marks(printer, marks);
    }
    arrfree(marks);
    free(shown);
    free(line);
}

// The first of the finding's lines in this file after `number`; 0 if there is none.
static int next_line(const Finding *finding, const char *file, int number) {
    int next = 0;
    for (size_t i = 0; i < arrlenu(finding->locations); i++) {
        const Location *location = &finding->locations[i];
        if (is_in(location, file) && location->line > number && (!next || location->line < next))
            next = location->line;
    }
    return next;
}

static void print_file(const Printer *printer, const Finding *finding, const Location *first) {
    bool is_primary = first == finding->locations;
    put(printer, BLUE, "%*s%s", printer->gutter, "", is_primary ? "-->" : ":::");
    put(printer, NULL, " %s:%d", first->file, first->line);
    if (first->column) put(printer, NULL, ":%d", first->column);
    if (is_primary && finding->context) put(printer, NULL, "  (%s)", finding->context);
    end_line(printer);
    char *text = read_file(first->file, NULL);
    for (int last = 0, number; (number = next_line(finding, first->file, last)); last = number) {
        if (last && number == last + 2) print_line(printer, finding, first->file, text, last + 1);
        if (last && number > last + 2) {
            put(printer, BLUE, "...");
            end_line(printer);
        }
        print_line(printer, finding, first->file, text, number);
    }
    free(text);
}

static void print_advice(const Printer *printer, const Finding *finding) {
    if (finding->note || finding->count > 1) {
        put(printer, BOLD, "note:");
        if (finding->note)
            put(printer, NULL, " %s%s", finding->note, finding->count > 1 ? ";" : "");
        if (finding->count > 1)
            put(printer, NULL, " %" PRIu64 " %s in all", finding->count, finding->counted);
        end_line(printer);
    }
    if (!finding->help) return;
    put(printer, BOLD, "help:");
    put(printer, NULL, " %s", finding->help);
    end_line(printer);
}

void print_finding(FILE *stream, const Finding *finding, bool colour) {
    canvas_set_locale();
    static const char *const ACCENTS[] = {RED, YELLOW, CYAN};
    Printer printer = {stream, colour, ACCENTS[finding->severity], 2};
    const Location *locations = finding->locations;
    for (size_t i = 0; i < arrlenu(locations); i++) {
        int digits = snprintf(NULL, 0, "%d", locations[i].line);
        printer.gutter = LARGER(printer.gutter, digits);
    }
    put(&printer, printer.accent, "%s[%s]", SEVERITY_NAMES[finding->severity],
        FINDING_KIND_NAMES[finding->kind]);
    put(&printer, BOLD, ": %s", finding->message);
    end_line(&printer);
    for (size_t i = 0; i < arrlenu(locations); i++) {
        size_t first = 0;
        while (!is_in(&locations[first], locations[i].file)) first++;
        if (first == i) print_file(&printer, finding, &locations[i]);
    }
    print_advice(&printer, finding);
}

static void print_list(FILE *stream, const Finding *list, bool colour) {
    for (size_t i = 0; i < arrlenu(list); i++) {
        print_finding(stream, &list[i], colour);
        (void)fputc('\n', stream);
    }
}

void print_findings(FILE *stream, const Findings *findings, bool colour) {
    const Finding *first = arrlen(findings->list) ? findings->list : findings->hints;
    if (!arrlen(first)) return;
    print_list(stream, findings->list, colour);
    print_list(stream, findings->hints, colour);
    const char *separator = "warpstep: ";
    for (Severity severity = SEVERITY_ERROR; severity <= SEVERITY_HINT; severity++) {
        size_t count = severity == SEVERITY_HINT ? arrlenu(findings->hints)
                                                 : findings_count(findings, severity);
        if (!count) continue;
        (void)fprintf(stream, "%s%zu %s%s", separator, count, SEVERITY_NAMES[severity],
                      count == 1 ? "" : "s");
        separator = " and ";
    }
    (void)fprintf(stream, "%s%s. `warpstep explain %s` has an example.\n",
                  arrlen(findings->hints) ? " (--no-hints hides hints)" : "",
                  findings->overflowed ? ", and more that are not shown" : "",
                  FINDING_KIND_NAMES[first->kind]);
}
