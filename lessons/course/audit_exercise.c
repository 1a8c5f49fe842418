// What the audit can tell about an exercise without running an answer.
#include "lessons/course/audit.h"
#include "lessons/course/judge.h"
#include "lessons/course/syntax.h"

#include <math.h>

// ---- A tolerance under which zeros pass

static void try_zeros(const Argument *array, const CaseData *data, size_t index, bool *matters,
                      bool *fails) {
    for (int64_t i = 0; i < data->lengths[index] && !*fails; i++) {
        const uint8_t *cell = data->expected[index] + i * array->type.size;
        double expected = value_number(value_load(&array->type, cell, NULL));
        *matters |= expected != 0;
        *fails = !is_close(0, expected, data->tolerances[index]);
    }
}

void audit_tolerance(FILE *problems, Exercise *exercise) {
    enum { BLOCK = 32 };
    const Argument *arguments = exercise->arguments;
    const char *reference = exercise->call ? reference_compile(exercise) : NULL;
    for (size_t i = 0; reference && i < arrlenu(arguments); i++) {
        if (!arguments[i].is_compared || arguments[i].type.kind != TYPE_FLOAT) continue;
        bool matters = false, fails = false;
        for (const Case *test = exercise->cases; test < END_OF(exercise->cases) && !fails; test++) {
            CaseData data;
            Sizes sizes = sizes_of_case(exercise, test, BLOCK, BLOCK);
            if (case_data_make(&data, exercise, reference, &sizes, DEFAULT_SEED))
                try_zeros(&arguments[i], &data, i, &matters, &fails);
            case_data_free(&data);
        }
        if (matters && !fails)
            (void)fprintf(
                problems,
                "%s/checks.txt: the tolerance is so wide that zeros pass for %s in every case\n",
                exercise->folder, arguments[i].name);
    }
}

// ---- A starter that has drifted from its solution

typedef struct {
    char *code; // its tokens, for append_text; NULL if it has none
    int depth;  // of braces, at its start
    bool has_mark;
} CodeLine;

// An stb_ds array, by line from 0.
static CodeLine *code_lines(const char *source) {
    CodeLine *lines = NULL;
    for (const char *at = source; *at; at += *at == '\n') {
        char *line = strndup(at, strcspn(at, "\n"));
        arrput(lines, ((CodeLine){.has_mark = strstr(line, "TODO") != NULL}));
        at += strlen(line);
        free(line);
    }
    Token token = first_token(source);
    int depth = 0;
    for (size_t i = 0; i < arrlenu(lines); i++) {
        lines[i].depth = depth;
        for (; token.length && token.line == i + 1; token = token_after(token)) {
            append_text(&lines[i].code, "%.*s ", (int)token.length, token.text);
            depth += token_is(token, "{") - token_is(token, "}");
        }
    }
    return lines;
}

static void code_lines_free(CodeLine *lines) {
    for (CodeLine *line = lines; line < END_OF(lines); line++) arrfree(line->code);
    arrfree(lines);
}

// The last line of the gap that a mark opens. After code, that is its own line. Otherwise the gap
// reaches to the end of the braces around it, or outside any, to the end of the next declaration.
static size_t end_of_gap(const CodeLine *lines, size_t mark) {
    size_t last = mark;
    if (lines[mark].code) return mark;
    for (; last + 1 < arrlenu(lines); last++) {
        int after = lines[last + 1].depth;
        const char *code = lines[last].code;
        if (lines[mark].depth ? after < lines[mark].depth
                              : !after && code && strchr(";}", code[arrlen(code) - 2]))
            break;
    }
    return last;
}

void audit_starter(FILE *problems, const SourceText *starter, const SourceText *solution) {
    CodeLine *lines = code_lines(starter->text), *model = code_lines(solution->text);
    enum { REPORTED_LINES = 5 };
    unsigned reported = 0;
    char *whole = NULL;
    append_text(&whole, " ");
    for (const CodeLine *line = model; line < END_OF(model); line++)
        if (line->code) append_text(&whole, "%s", line->code);
    // A starter with no mark is one in which the student is to find the bugs.
    const char *rest = strstr(starter->text, "TODO") ? whole : NULL;
    for (size_t i = 0; rest && i < arrlenu(lines); i++) {
        if (lines[i].has_mark) {
            i = end_of_gap(lines, i);
        } else if (lines[i].code) {
            char *wanted = format_text(" %s", lines[i].code);
            const char *found = strstr(rest, wanted);
            free(wanted);
            if (found)
                rest = found + arrlen(lines[i].code);
            else if (reported++ < REPORTED_LINES)
                (void)fprintf(problems,
                              "%s:%zu: the starter has drifted: this line is not in the solution, "
                              "and no TODO covers it\n",
                              starter->path, i + 1);
        }
    }
    arrfree(whole);
    code_lines_free(lines);
    code_lines_free(model);
}
