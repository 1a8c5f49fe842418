// Runs the programs under tests/programs, two at a time, and holds each to its own comments:
//
//   // output: TEXT        a line of standard output, in order; "..." leaves the output unchecked.
//                          NAME.out beside the program may hold the output instead
//   // error: KIND [TEXT]  a finding with a location on this line, and TEXT in its message
//   // warning: KIND [TEXT]
//   // refused: TEXT       a compile error on this line
//   // stderr: TEXT        something that standard error contains
//   // status: N           the exit status, if not 0 (1 with an error, 2 if refused)
//   // input: TEXT         a line of standard input
//   // run: ARGUMENTS      one run for each such line; files are relative to the program's folder
//   // schedules: all      each run is made under every schedule
//
// Any other finding fails. Folders named "parts" are passed over. An argument picks the programs
// whose paths contain it.
#include "sim/front/compile.h"
#include "sim/vm/machine.h"
#include "tests/support/test.h"

#include <jansson.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 2 };

typedef struct {
    const char *severity, *kind, *text;
    int line;
} Mark;

typedef struct {
    const char *path;
    char *output, *input; // see append_text
    const char **runs, **errors;
    Mark *findings, *refusals;
    int status;
    bool status_given, every_schedule;
} Expectations;

typedef struct {
    Outcome outcome;
    json_t *findings;
    char *faults;
} Attempt;

// What follows "// NAME:" in the line, or NULL.
static char *directive(const char *line, const char *name) {
    const char *start = strstr(line, keep(format_text("// %s:", name)));
    if (!start) return NULL;
    start += strlen(name) + strlen("// :");
    return keep(format_text("%s", start + (*start == ' ')));
}

static void read_marks(Expectations *expected, const char *line, int number, const char *severity) {
    for (char *text; (text = directive(line, severity)); line = text) {
        const char *next = strstr(text, " // ");
        char *kind = keep(strndup(text, next ? (size_t)(next - text) : strlen(text)));
        char *rest = kind + strcspn(kind, " ");
        if (*rest) *rest++ = '\0';
        arrput(expected->findings, ((Mark){severity, kind, rest, number}));
        if (!strcmp(severity, "error") && !expected->status_given) expected->status = 1;
    }
}

static void read_line(Expectations *expected, const char *line, int number) {
    const char *output = directive(line, "output"), *input = directive(line, "input");
    const char *errors = directive(line, "stderr"), *run = directive(line, "run");
    const char *refusal = directive(line, "refused"), *status = directive(line, "status");
    read_marks(expected, line, number, "error");
    read_marks(expected, line, number, "warning");
    if (output) append_text(&expected->output, "%s\n", output);
    if (input) append_text(&expected->input, "%s\n", input);
    if (errors) arrput(expected->errors, errors);
    if (run) arrput(expected->runs, run);
    if (directive(line, "schedules")) expected->every_schedule = true;
    if (refusal) {
        arrput(expected->refusals, ((Mark){.text = refusal, .line = number}));
        expected->status = 2;
    }
    if (status) {
        expected->status = (int)strtol(status, NULL, 10);
        expected->status_given = true;
    }
}

static Expectations read_expectations(const char *path) {
    Expectations expected = {.path = path};
    char *beside =
        read_file(keep(format_text("%.*s.out", (int)(path_extension(path) - path), path)), NULL);
    append_text(&expected.output, "%s", beside ? keep(beside) : "");
    int number = 1;
    for (const char *rest = contents_of(path); *rest; number++) {
        size_t length = strcspn(rest, "\n");
        if (strstr(keep(strndup(rest, length)), "// "))
            read_line(&expected, keep(strndup(rest, length)), number);
        rest += length + (rest[length] == '\n');
    }
    if (!expected.runs) arrput(expected.runs, "");
    return expected;
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool fits(const json_t *finding, const Mark *mark, const char *path) {
    if (strcmp(text_at(finding, "kind"), mark->kind) != 0 ||
        strcmp(text_at(finding, "severity"), mark->severity) != 0 ||
        !strstr(text_at(finding, "message"), mark->text))
        return false;
    const json_t *locations = json_object_get(finding, "locations");
    for (size_t i = 0; i < json_array_size(locations); i++) {
        const json_t *place = json_array_get(locations, i);
        if (json_integer_value(json_object_get(place, "line")) == mark->line &&
            !strcmp(path_name(text_at(place, "file")), path_name(path)))
            return true;
    }
    return false;
}

static void compare_findings(const Expectations *expected, Attempt *attempt) {
    size_t marks = arrlenu(expected->findings);
    bool *met = allocate(marks, sizeof *met);
    for (size_t i = 0; i < json_array_size(attempt->findings); i++) {
        const json_t *finding = json_array_get(attempt->findings, i);
        bool wanted = false;
        for (size_t j = 0; j < marks; j++)
            if (fits(finding, &expected->findings[j], expected->path)) wanted = met[j] = true;
        if (!wanted)
            append_text(&attempt->faults, "  unexpected %s: %s\n", text_at(finding, "kind"),
                        text_at(finding, "message"));
    }
    for (const Mark *mark = expected->findings; mark && mark < expected->findings + marks; mark++)
        if (!met[mark - expected->findings])
            append_text(&attempt->faults, "  line %d lacks its %s: %s %s\n", mark->line,
                        mark->severity, mark->kind, mark->text);
    free(met);
}

static void compare_text(const Expectations *expected, Attempt *attempt) {
    const char *output = attempt->outcome.output, *errors = attempt->outcome.errors;
    if (!strstr(expected->output, "...\n") && strcmp(output, expected->output) != 0) {
        size_t same = 0;
        while (output[same] == expected->output[same]) same++;
        while (same && output[same - 1] != '\n') same--;
        const char *got = output + same, *wanted = expected->output + same;
        append_text(&attempt->faults, "  printed \"%.*s\"\n  and not \"%.*s\"\n",
                    (int)strcspn(got, "\n"), got, (int)strcspn(wanted, "\n"), wanted);
    }
    for (size_t i = 0; i < arrlenu(expected->errors); i++)
        if (!strstr(errors, expected->errors[i]))
            append_text(&attempt->faults, "  standard error lacks \"%s\"\n", expected->errors[i]);
    for (size_t i = 0; i < arrlenu(expected->refusals); i++) {
        Mark mark = expected->refusals[i];
        const char *place = keep(format_text("%s:%d:", path_name(expected->path), mark.line));
        const char *message = strstr(errors, place);
        if (!message || !strstr(keep(strndup(message, strcspn(message, "\n"))), mark.text))
            append_text(&attempt->faults, "  line %d is not refused with \"%s\"\n", mark.line,
                        mark.text);
    }
}

static bool attempt_run(const Expectations *expected, const char *run, const char *schedule) {
    const char *name = path_name(expected->path);
    const char *report = scratch_file("report.json", "");
    const char *script =
        keep(format_text("exec \"$0\" run --json \"$1\" --schedule %s \"$2\" %s", schedule, run));
    Surroundings surroundings = {.input = expected->input,
                                 .folder = keep(strndup(expected->path, name - expected->path))};
    Attempt attempt = {.outcome =
                           RUN_IN(surroundings, "sh", "-c", script, warpstep_path(), report, name)};
    json_t *json = json_load_file(report, 0, NULL);
    attempt.findings = json_object_get(json, "findings");

    if (attempt.outcome.status != expected->status)
        append_text(&attempt.faults, "  exit status %d, not %d\n", attempt.outcome.status,
                    expected->status);
    compare_findings(expected, &attempt);
    compare_text(expected, &attempt);
    bool passed = !attempt.faults;
    if (!passed)
        printf("%s --schedule %s %s\n%s%.2000s", expected->path, schedule, run, attempt.faults,
               attempt.outcome.errors);
    arrfree(attempt.faults);
    json_decref(json);
    return passed;
}

static bool check_program(const char *path) {
    Expectations expected = read_expectations(path);
    bool passed = true;
    for (size_t i = 0; i < arrlenu(expected.runs); i++)
        for (int each = 0; passed && each < (expected.every_schedule ? SCHEDULE_COUNT : 1); each++)
            passed = attempt_run(&expected, expected.runs[i], SCHEDULE_NAMES[each]);
    printf("%s %s\n", passed ? "[       OK ]" : "[  FAILED  ]", path);
    (void)fflush(stdout);
    arrfree(expected.output);
    arrfree(expected.input);
    arrfree(expected.runs);
    arrfree(expected.errors);
    arrfree(expected.findings);
    arrfree(expected.refusals);
    return passed;
}

static void collect(char ***paths, const char *folder, const char *wanted) {
    char **names = list_folder(folder);
    for (size_t i = 0; i < arrlenu(names); i++) {
        char *path = format_text("%s/%s", folder, names[i]);
        if (strcmp(names[i], "parts") != 0) collect(paths, path, wanted);
        if (is_source_name(path) && strstr(path, wanted))
            arrput(*paths, path);
        else
            free(path);
    }
    free_texts(names);
}

static bool next_passed(void) {
    int status;
    return wait(&status) > 0 && !status;
}

int main(int count, char **arguments) {
    char **paths = NULL;
    collect(&paths, "tests/programs", count > 1 ? arguments[1] : "");
    size_t total = arrlenu(paths), passed = 0;
    for (size_t i = 0; i < total + WORKERS; i++) {
        if (i >= WORKERS) passed += next_passed();
        if (i < total && !fork()) exit(!check_program(paths[i]));
    }
    printf("%zu of %zu programs behave as their comments say\n", passed, total);
    free_texts(paths);
    return !total || passed < total;
}
