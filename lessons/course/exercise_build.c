// Reads the lines of checks.txt that describe an assignment: its files, its build and its runs.
#include "lessons/course/exercise_lines.h"

#include <regex.h>

// A path that leaves the folder could not be the same in the sandbox.
static char *checked_path(Exercise *exercise, const char *path) {
    char *plain = loader_keep(&exercise->loader, plain_path(path));
    if (!*plain || leaves_its_folder(plain))
        loader_fail(&exercise->loader, "'%s' is not a path within the exercise's folder", path);
    return plain;
}

static bool read_paths(Exercise *exercise, Line line, char ***paths) {
    for (ptrdiff_t i = 0; i < arrlen(line.words); i++)
        arrput(*paths, checked_path(exercise, line.words[i]));
    return line.words != NULL;
}

static bool read_submit(Exercise *exercise, Line line) {
    return read_paths(exercise, line, &exercise->submitted);
}

static bool read_give(Exercise *exercise, Line line) {
    return read_paths(exercise, line, &exercise->given);
}

static bool read_build(Exercise *exercise, Line line) {
    if (exercise->build) return loader_fail(&exercise->loader, "there is a 'build' line already");
    exercise->build = line.text;
    return line.words != NULL;
}

static bool read_run(Exercise *exercise, Line line) {
    Case added = {.worth = line.worth, .command = line.text};
    size_t count = arrlenu(line.words);
    if (count > 2 && !strcmp(line.words[count - 2], "<")) {
        added.input = checked_path(exercise, line.words[count - 1]);
        count -= 2;
    }
    for (size_t i = 0; i < count; i++) {
        if (*line.words[i] && strchr("<>|;&", *line.words[i]))
            loader_fail(&exercise->loader, "no shell reads this line, so it cannot have '%s'",
                        line.words[i]);
        arrput(added.words, i ? line.words[i] : checked_path(exercise, line.words[i]));
    }
    arrput(exercise->cases, added);
    return count > 0;
}

static bool add_expectation(Exercise *exercise, Expectation expectation) {
    if (!exercise->cases || !arrlast(exercise->cases).command) return false;
    arrput(arrlast(exercise->cases).expectations, expectation);
    return true;
}

static bool read_expect(Exercise *exercise, Line line) {
    bool is_written = arrlen(line.words) == 3 && !strcmp(line.words[1], "in");
    if (arrlen(line.words) != 1 && !is_written) return false;
    return add_expectation(exercise,
                           (Expectation){is_written ? checked_path(exercise, line.words[2]) : NULL,
                                         .model = checked_path(exercise, line.words[0])});
}

static bool read_prints(Exercise *exercise, Line line) {
    const char *phrase = arrlen(line.words) == 1 ? line.words[0] : line.text;
    return *phrase && add_expectation(exercise, (Expectation){.phrase = phrase});
}

static bool read_ignore(Exercise *exercise, Line line) {
    regex_t pattern;
    if (!line.words || regcomp(&pattern, line.text, REG_EXTENDED | REG_NOSUB)) return false;
    regfree(&pattern);
    arrput(exercise->ignored, line.text);
    return true;
}

const LineKind BUILD_LINES[] = {
    {"submit", "FILE ...", read_submit, false},
    {"give", "FILE ...", read_give, false},
    {"build", "COMMAND", read_build, false},
    {"run", "PROGRAM [ARGUMENT ...] [< FILE] [worth N]", read_run, true},
    {"expect", "FILE [in WRITTEN-FILE]' after 'run", read_expect, false},
    {"prints", "TEXT' after 'run", read_prints, false},
    {"ignore", "REGULAR-EXPRESSION", read_ignore, false},
    {0},
};

void check_build_lines(Exercise *exercise) {
    Loader *loader = &exercise->loader;
    if (exercise->call)
        loader_fail(loader, "it may have a 'call', or a 'build' and runs, not both");
    if (!exercise->name || !exercise->submitted || !exercise->build || !exercise->cases)
        loader_fail(loader, "it needs a 'name', a 'submit', a 'build' and a 'run'");
    for (ptrdiff_t i = 0; i < arrlen(exercise->options); i++)
        if (exercise->options[i].defines)
            loader_fail(loader, "macros go in the 'build' line, not in 'options'");
}
