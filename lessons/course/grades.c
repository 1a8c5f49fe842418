// Writes the results of grading.
#include "lessons/course/grades.h"

#include "sim/files.h"

enum { GRADES_FORMAT = 1 };

static bool write_in(const char *folder, const char *name, const char *extension,
                     const char *text) {
    char *path = format_text("%s/%s%s", folder, name, extension);
    bool written = text && make_folders(folder) && write_file(path, text, strlen(text));
    free(path);
    return written;
}

static unsigned score_of(const Submission *submission, unsigned points) {
    return submission->verdict.reason ? 0 : points;
}

// Gradescope's results.json. Its "text" format shows a student's words as they are, not as HTML.
static bool write_results(const char *folder, const char *name, const char *exercise,
                          const Submission *submissions, size_t count, unsigned points) {
    json_t *tests = json_array();
    json_int_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const Submission *submission = &submissions[i];
        char *output = verdict_text(&submission->verdict, exercise);
        json_array_append_new(tests,
                              json_pack("{ss si si ss ss ss ss}", "name",
                                        count > 1 ? submission->name : exercise, "score",
                                        score_of(submission, points), "max_score", points, "status",
                                        submission->verdict.reason ? "failed" : "passed", "output",
                                        output, "output_format", "text", "visibility", "visible"));
        total += score_of(submission, points);
        arrfree(output);
    }
    json_t *results = json_pack("{sI so s{si}}", "score", total, "tests", tests, "extra_data",
                                "format", GRADES_FORMAT);
    char *text = json_dumps(results, JSON_INDENT(2));
    bool written = write_in(folder, name, ".json", text);
    free(text);
    json_decref(results);
    return written;
}

bool write_feedback(const char *folder, const char *exercise, const Submission *submission,
                    unsigned points) {
    char *inner = format_text("%s/feedback", folder),
         *text = verdict_text(&submission->verdict, exercise);
    bool written = write_in(inner, submission->name, ".txt", text) &&
                   write_results(inner, submission->name, exercise, submission, 1, points);
    arrfree(text);
    free(inner);
    return written;
}

// A spreadsheet takes a cell that starts with one of these for a formula, even in quotes.
static void append_cell(char **csv, const char *text) {
    if (!text) text = "";
    char first = text[strspn(text, " \t\n")];
    bool is_formula = first && strchr("=+-@", first),
         needs_quotes = is_formula || strpbrk(text, "\",; \t\n");
    append_text(csv, "%s%s", needs_quotes ? "\"" : "", is_formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"') append_text(csv, "\"");
        append_bytes(csv, *text == '\n' ? " " : text, 1);
    }
    append_text(csv, "%s,", needs_quotes ? "\"" : "");
}

bool write_grades(const char *folder, const char *exercise, const Submission *submissions,
                  unsigned points) {
    char *csv = NULL;
    append_text(&csv, "submission,exercise,result,score,reason,input,summary,format\n");
    for (ptrdiff_t i = 0; i < arrlen(submissions); i++) {
        const Verdict *verdict = &submissions[i].verdict;
        append_cell(&csv, submissions[i].name);
        append_text(&csv, "%s,%s,%u,", exercise, verdict->reason ? "fail" : "pass",
                    score_of(&submissions[i], points));
        append_cell(&csv, verdict->reason);
        append_cell(&csv, verdict->input);
        append_cell(&csv, verdict->summary);
        append_text(&csv, "%d\n", GRADES_FORMAT);
    }
    bool written =
        write_in(folder, "grades", ".csv", csv) &&
        write_results(folder, "results", exercise, submissions, arrlenu(submissions), points);
    arrfree(csv);
    return written;
}
