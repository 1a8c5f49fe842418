// Writes the results of grading.
#include "lessons/course/grades.h"

#include "sim/files.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum { GRADES_FORMAT = 1 };

static bool write_in(const char *folder, const char *name, const char *extension,
                     const char *text) {
    char *path = format_text("%s/%s%s", folder, name, extension);
    bool written = text && make_folders(folder) && write_file(path, text, strlen(text));
    free(path);
    return written;
}

double score_of(const Verdict *verdict, unsigned points) {
    if (!verdict->reason) return points;
    return verdict->worth
               ? round(100.0 * points * (double)verdict->earned / (double)verdict->worth) / 100
               : 0;
}

static json_t *score_as_json(double score) {
    return score == floor(score) ? json_integer((json_int_t)score) : json_real(score);
}

// Gradescope's results.json. Its "text" format shows a student's words as they are, not as HTML.
static bool write_results(const char *folder, const char *name, const char *exercise,
                          const Submission *submissions, size_t count, unsigned points) {
    json_t *tests = json_array();
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const Submission *submission = &submissions[i];
        char *output = verdict_text(&submission->verdict, exercise);
        json_array_append_new(
            tests,
            json_pack("{ss so si ss ss ss ss}", "name", count > 1 ? submission->name : exercise,
                      "score", score_as_json(score_of(&submission->verdict, points)), "max_score",
                      points, "status", submission->verdict.reason ? "failed" : "passed", "output",
                      output, "output_format", "text", "visibility", "visible"));
        total += score_of(&submission->verdict, points);
        arrfree(output);
    }
    json_t *results = json_pack("{so so s{si}}", "score", score_as_json(total), "tests", tests,
                                "extra_data", "format", GRADES_FORMAT);
    char *text = json_dumps(results, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    bool written = write_in(folder, name, ".json", text);
    free(text);
    json_decref(results);
    return written;
}

static bool write_feedback(const char *folder, const char *exercise, const Submission *submission,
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

static void append_head(char **csv) {
    append_text(csv, "submission,exercise,result,score,reason,input,summary,format,"
                     "id,file,cases_passed,cases,same_as,compiler_error,measured_at");
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        append_text(csv, ",%s", COUNTER_NAMES[counter].name);
    append_text(csv, "\n");
}

static void append_row(char **csv, const char *exercise, const Submission *submission,
                       unsigned points) {
    const Verdict *verdict = &submission->verdict;
    append_cell(csv, submission->name);
    append_text(csv, "%s,%s,%.12g,", exercise, verdict->reason ? "fail" : "pass",
                score_of(verdict, points));
    append_cell(csv, verdict->reason);
    append_cell(csv, verdict->input);
    append_cell(csv, verdict->summary);
    append_text(csv, "%d,", GRADES_FORMAT);
    append_cell(csv, submission->id);
    append_cell(csv, verdict->file);
    append_text(csv, "%" PRIu64 ",%" PRIu64 ",", verdict->cases_passed, verdict->cases);
    append_cell(csv, submission->same_as);
    append_cell(csv, verdict->compiler_error);
    append_cell(csv, verdict->measured_at);
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        if (verdict->measured_at) append_text(csv, "%" PRIu64, verdict->tally.of[counter]);
        append_text(csv, counter + 1 < COUNTER_COUNT ? "," : "\n");
    }
}

static bool set_aside(const char *folder) {
    static const char *const NAMES[] = {"grades.csv", "results.json", "feedback"};
    char *aside = NULL;
    bool moved = true;
    for (size_t i = 0; i < COUNT_OF(NAMES) && moved; i++) {
        char *from = format_text("%s/%s", folder, NAMES[i]);
        for (unsigned run = 1; !aside && !access(from, F_OK); run++) {
            aside = format_text("%s/earlier-%u", folder, run);
            if (!mkdir(aside, 0777) || errno != EEXIST) break;
            free(aside);
            aside = NULL;
        }
        char *to = aside ? format_text("%s/%s", aside, NAMES[i]) : NULL;
        moved = access(from, F_OK) || (to && !rename(from, to));
        free(to);
        free(from);
    }
    free(aside);
    return moved;
}

bool write_grades(const char *folder, const char *exercise, const Submission *submissions,
                  unsigned points) {
    char *csv = NULL;
    append_head(&csv);
    bool written = set_aside(folder);
    for (const Submission *each = submissions; each < END_OF(submissions) && written; each++) {
        append_row(&csv, exercise, each, points);
        written = write_feedback(folder, exercise, each, points);
    }
    written = written && write_in(folder, "grades", ".csv", csv) &&
              write_results(folder, "results", exercise, submissions, arrlenu(submissions), points);
    arrfree(csv);
    return written;
}
