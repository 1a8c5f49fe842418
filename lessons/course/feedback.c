// Words a failure so that it teaches: what went wrong, who did it, and where to look.
#include "lessons/course/harness.h"
#include "lessons/course/judge.h"
#include "sim/files.h"
#include "sim/process.h"

#include <inttypes.h>
#include <libgen.h>

enum { SHOWN_CELLS = 10, SHOWN_AFTER_WRONG = 2, TABLE_WIDTH = 76 };

static void describe_input(Verdict *verdict, const Judge *judge, const CaseData *data) {
    append_sizes(&verdict->input, judge->exercise, &data->sizes);
    if (*judge->run->text)
        append_text(&verdict->input, "%swith %s", verdict->input ? ", " : "", judge->run->text);
}

// ---- A wrong cell, among its neighbours

typedef struct {
    Label title;
    Label cells[SHOWN_CELLS];
} TableRow;

typedef struct {
    TableRow *rows; // stb_ds array
    int64_t first, end;
} Table;

static void add_row(Table *table, Label title, const Type *type, const uint8_t *bytes,
                    const uint8_t *definedness, int64_t length) {
    TableRow row = {.title = title};
    for (int64_t i = table->first; i < SMALLER(table->end, length); i++) {
        size_t at = i * type->size;
        row.cells[i - table->first] =
            value_label(value_load(type, bytes + at, definedness ? definedness + at : NULL));
    }
    arrput(table->rows, row);
}

// To fit the screen it drops columns from the ends, but never the one that matters.
static void append_table(char **text, const Table *table, int kept) {
    int title_width = 0, widths[SHOWN_CELLS] = {0};
    for (ptrdiff_t row = 0; row < arrlen(table->rows); row++) {
        title_width = LARGER(title_width, (int)strlen(table->rows[row].title.text));
        for (int i = 0; i < SHOWN_CELLS; i++)
            widths[i] = LARGER(widths[i], (int)strlen(table->rows[row].cells[i].text));
    }
    int first = 0, end = (int)(table->end - table->first), width = 2 + title_width;
    for (int i = first; i < end; i++) width += 2 + widths[i];
    while (width > TABLE_WIDTH && end - first > 1)
        width -= 2 + widths[kept - first > end - 1 - kept ? first++ : --end];
    for (ptrdiff_t row = 0; row < arrlen(table->rows); row++) {
        append_text(text, "  %-*s", title_width, table->rows[row].title.text);
        for (int i = first; i < end && *table->rows[row].cells[i].text; i++)
            append_text(text, "  %*s", widths[i], table->rows[row].cells[i].text);
        append_text(text, "\n");
    }
}

static void append_neighbours(char **text, const Exercise *exercise, const Attempt *attempt) {
    const CaseData *data = &attempt->data;
    CellPlace wrong = attempt->trial.wrong;
    const Argument *output = &exercise->arguments[wrong.argument];
    int64_t length = data->lengths[wrong.argument];
    Table table = {.end =
                       SMALLER(length, LARGER(SHOWN_CELLS, wrong.index + 1 + SHOWN_AFTER_WRONG))};
    table.first = LARGER(0, table.end - SHOWN_CELLS);
    TableRow head = {.title = label_format("cell")};
    for (int64_t i = table.first; i < table.end; i++)
        head.cells[i - table.first] = label_format("[%" PRId64 "]", i);
    arrput(table.rows, head);
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++) {
        const Argument *input = &exercise->arguments[i];
        if (input->is_filled && data->lengths[i] > table.first)
            add_row(&table, label_format("given %s", input->name), &input->type, data->given[i],
                    NULL, data->lengths[i]);
    }
    add_row(&table, label_format("expected %s", output->name), &output->type,
            data->expected[wrong.argument], NULL, length);
    add_row(&table, label_format("your %s", output->name), &output->type,
            attempt->trial.outputs[wrong.argument].bytes,
            attempt->trial.outputs[wrong.argument].definedness, length);
    append_table(text, &table, (int)(wrong.index - table.first));
    arrfree(table.rows);
}

static void describe_wrong_cell(Verdict *verdict, const Judge *judge, const Attempt *attempt) {
    const Trial *trial = &attempt->trial;
    const Argument *array = &judge->exercise->arguments[trial->wrong.argument];
    verdict_fail(
        verdict, attempt->reason,
        "%s%s[%" PRId64 "] is %s and should be %s (%" PRIu64 " of %" PRId64 " cells wrong).",
        array->is_unordered ? "After sorting, " : "", array->name, trial->wrong.index,
        strcmp(trial->found.text, "?") ? trial->found.text : "undefined", trial->expected.text,
        trial->wrong_count, attempt->data.lengths[trial->wrong.argument]);
    if (!judge->options->print_finding) return;
    if (trial->difference) append_text(&verdict->details, "%s\n", trial->difference);
    append_neighbours(&verdict->details, judge->exercise, attempt);
    if (array->is_unordered) return;
    const char *writer = trial->writer.description;
    append_text(&verdict->details, "\n%s[%" PRId64 "] was %s", array->name, trial->wrong.index,
                writer ? "last written by " : "never written");
    if (writer) append_printable(&verdict->details, writer, strlen(writer));
    append_text(&verdict->details, ".\n");
    if (writer && !strcmp(trial->found.text, "?"))
        append_text(&verdict->details, "Its value was made from memory or a variable that nobody "
                                       "had written.\n");
}

// ---- The other reasons

void feedback_add_finding(Verdict *verdict, const Judge *judge, const Finding *finding) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = judge->options->print_finding ? open_memstream(&text, &size) : NULL;
    if (!stream) return;
    // The learner has never seen the checker's own lines.
    Finding shown = *finding;
    shown.locations = NULL;
    for (const Location *each = finding->locations; each < END_OF(finding->locations); each++)
        if (each == finding->locations || strcmp(each->file, HARNESS_FILE) != 0)
            arrput(shown.locations, *each);
    judge->options->print_finding(stream, &shown, false);
    arrfree(shown.locations);
    if (!fclose(stream)) append_printable(&verdict->details, text, size);
    free(text);
}

static bool has_empty_array(const Exercise *exercise, const CaseData *data) {
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++)
        if (exercise->arguments[i].is_array && !data->lengths[i]) return true;
    return false;
}

static void describe_finding(Verdict *verdict, const Judge *judge, const Attempt *attempt) {
    const Finding *finding = trial_first_error(&attempt->trial);
    bool looks_right =
        attempt->trial.returned && !attempt->trial.wrong_count && !attempt->trial.mismatch;
    verdict_fail(verdict, attempt->reason, "%s: %s.",
                 looks_right ? "The output is right this time, but there is an error"
                             : "There is an error",
                 finding->message);
    // An empty array is a null pointer, and the usual advice to allocate it would mislead.
    Finding shown = *finding;
    if (has_empty_array(judge->exercise, &attempt->data) && strstr(finding->message, "is null"))
        shown.help = "the array is empty in this case, so no thread may use it: guard the access, "
                     "and launch nothing when there is nothing to do";
    feedback_add_finding(verdict, judge, &shown);
    if (finding->kind == FINDING_DEVICE_POINTER && !judge->exercise->allows_host)
        append_text(
            &verdict->details,
            "In this exercise no copy will do either: launch a kernel to do the computing.\n");
}

static void append_costliest(char **text, const CostliestLine *costliest) {
    if (!costliest->file) return;
    const char *name = path_name(costliest->file);
    append_text(text, "The line with the most is ");
    append_printable(text, name, strlen(name));
    append_text(text, ":%d, with %" PRIu64 ".\n", costliest->line, costliest->count);
}

static void describe_limit(Verdict *verdict, const Exercise *exercise, const Attempt *attempt) {
    const Limit *limit = attempt->broken_limit;
    Label meaning = limit->array ? label_format("reads of cells of %s", limit->array->name)
                                 : label_format("%s", COUNTER_NAMES[limit->counter].meaning);
    Label name = limit->array ? label_format("reads(%s)", limit->array->name)
                              : label_format("%s", attempt->reason);
    verdict_fail(verdict, attempt->reason,
                 "The output is right, but it takes %" PRId64 " %s, and must take %s %" PRId64 ".",
                 limit_count(exercise, limit, &attempt->trial), meaning.text,
                 limit->is_floor ? "at least" : "at most",
                 exercise_evaluate(exercise, &attempt->data.sizes, limit->bound));
    append_text(&verdict->details, "The budget is %s %s %s.\n", name.text,
                limit->is_floor ? ">=" : "<=", limit->bound);
    if (!limit->array && !limit->is_floor)
        append_costliest(&verdict->details, &attempt->trial.costliest[limit->counter]);
    if (limit->counter == COUNTER_DEPTH && !limit->is_floor)
        append_text(&verdict->details, "Too much runs in one thread, or in one launch after "
                                       "another. Share it among more threads.\n");
}

static void describe_end(Verdict *verdict, const Exercise *exercise, const Attempt *attempt) {
    const Trial *trial = &attempt->trial;
    if (trial->end == SESSION_TIMED_OUT)
        verdict_fail(verdict, attempt->reason, "%s did not %s in time.",
                     exercise->build ? "The program" : exercise->function,
                     exercise->build ? "end" : "return");
    else if (trial->end == SESSION_CRASHED)
        verdict_fail(verdict, attempt->reason, "Host code crashed: %s.", strsignal(trial->signal));
    else if (trial->end == SESSION_NOT_STARTED)
        verdict_fail(verdict, attempt->reason, "It could not start: %s.", strerror(trial->status));
    else if (exercise->build)
        verdict_fail(verdict, attempt->reason, "The program ended with status %d.", trial->status);
    else
        verdict_fail(verdict, attempt->reason,
                     "The program ended with status %d before %s returned.", trial->status,
                     exercise->function);
}

// ---- The command that opens the stepper

static void write_command(Verdict *verdict, const Judge *judge, const Attempt *attempt) {
    char *inputs = NULL, *command = NULL;
    case_data_append(&inputs, judge->exercise, &attempt->data);
    const char *file = stage_file(&judge->exercise->loader, "inputs", inputs, arrlenu(inputs));
    arrfree(inputs);
    if (!file || judge->exercise->loader.scratch) return;
    append_text(&command, "warpstep step ");
    append_shell_word(&command, judge->harness);
    for (ptrdiff_t i = 0; i < arrlen(judge->parts.linked); i++) {
        append_text(&command, " ");
        append_shell_word(&command, judge->parts.linked[i]);
    }
    if (*judge->run->text) append_text(&command, " %s", judge->run->text);
    if (arrlen(judge->parts.files) > 1) {
        char *path = format_text("%s", judge->answer->path);
        append_text(&command, " -I ");
        append_shell_word(&command, dirname(path));
        free(path);
    }
    const Writer *writer = &attempt->trial.writer;
    if (trial_first_error(&attempt->trial))
        append_text(&command, " --at finding");
    else if (writer->launch)
        append_text(&command, " --at 'launch=%" PRIu64 ",writer=%s'", writer->launch,
                    writer->cell.text);
    append_text(&command, " -- ");
    append_shell_word(&command, file);
    append_printable(&verdict->command, command, arrlenu(command));
    arrfree(command);
}

static void describe_mismatch(Verdict *verdict, const Attempt *attempt) {
    verdict_fail(verdict, attempt->reason, "%s", attempt->trial.mismatch);
    const char *difference = attempt->trial.difference;
    if (difference) append_printable(&verdict->details, difference, strlen(difference));
}

void feedback_withhold(Verdict *verdict, const Judge *judge, const Attempt *attempt) {
    describe_input(verdict, judge, &attempt->data);
    if (attempt->trial.end == SESSION_TIMED_OUT) {
        describe_end(verdict, judge->exercise, attempt);
        return;
    }
    verdict_fail(verdict, attempt->reason, "It fails on the grader's secret inputs.");
    append_text(&verdict->details,
                "It does not fail in this way on the usual inputs, so the fault depends on the "
                "values.\nTry others: warpstep check %s FILE --seed 2\n",
                judge->exercise->name);
}

void feedback_write(Verdict *verdict, const Judge *judge, const Attempt *attempt) {
    const Trial *trial = &attempt->trial;
    if (trial->refusal) {
        verdict_fail(verdict, attempt->reason, "A kernel uses something that warpstep cannot run.");
        append_printable(&verdict->details, trial->refusal, strlen(trial->refusal));
        return;
    }
    describe_input(verdict, judge, &attempt->data);
    if (trial->host_read)
        verdict_fail(verdict, attempt->reason,
                     "Host code reads the device's data (%s). The kernels must do the computing.",
                     trial->host_read);
    else if (attempt->forbidden)
        verdict_fail(verdict, attempt->reason,
                     "This exercise must be done without %s, however it is spelt.",
                     attempt->forbidden);
    else if (trial_first_error(trial))
        describe_finding(verdict, judge, attempt);
    else if (trial->mismatch && !strcmp(attempt->reason, "wrong-output"))
        describe_mismatch(verdict, attempt);
    else if (!strcmp(attempt->reason, "wrong-output"))
        describe_wrong_cell(verdict, judge, attempt);
    else if (!strcmp(attempt->reason, "input-changed"))
        verdict_fail(verdict, attempt->reason,
                     "The output is right, but the const array %s was changed or freed. Its owner "
                     "still needs it: work in a buffer of your own.",
                     trial->spoiled_input);
    else if (attempt->broken_limit)
        describe_limit(verdict, judge->exercise, attempt);
    else
        describe_end(verdict, judge->exercise, attempt);
    if (arrlen(trial->printed))
        append_text(&verdict->details, "%sIt printed:\n%s%s", verdict->details ? "\n" : "",
                    trial->printed, arrlast(trial->printed) == '\n' ? "" : "\n");
    if (judge->options->print_finding && !judge->options->is_copy && trial->block &&
        !trial->host_read)
        write_command(verdict, judge, attempt);
}
