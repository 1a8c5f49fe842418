// Each file in tests/screens is a transcript: comments, then commands ("$ step ...") with what they
// print. After a deliberate change, UPDATE_SCREENS=1 rewrites them; read the diff.
#include "tests/support/test.h"

#include <stdio.h>

static const char FOLDER[] = "tests/screens";

static const char *run_line(const char *line, const char *scratch) {
    const char *command = strncmp(line, "LC_ALL=C ", 9) == 0 ? line + 9 : line;
    const char *script = keep(
        format_text("SCRATCH=$1; LC_ALL=%s \"$0\" %s", command == line ? "C.UTF-8" : "C", command));
    Outcome outcome = RUN_IN((Surroundings){.folder = "tests/screens/programs"}, "sh", "-c", script,
                             warpstep_path(), scratch);
    if (outcome.status > 1) fail_msg("%s: %s", line, outcome.errors);
    return outcome.output;
}

static void transcript_holds(void **state) {
    const char *path = *state, *expected = contents_of(path), *scratch = scratch_folder();
    char *actual = NULL;
    for (const char *line = expected; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        const char *text = keep(format_text("%.*s", (int)strcspn(line, "\n"), line));
        if (text[0] == '#' || text[0] == '$') append_text(&actual, "%s\n", text);
        if (text[0] == '$') append_text(&actual, "%s", run_line(text + 2, scratch));
    }
    const char *fresh = scratch_file("actual.txt", actual);
    if (getenv("UPDATE_SCREENS")) assert_true(write_file(path, actual, arrlenu(actual)));
    arrfree(actual);
    Outcome difference = RUN("diff", "-u", path, fresh);
    if (difference.status) fail_msg("the screen has changed:\n%s", difference.output);
}

int main(void) {
    char **names = list_folder(FOLDER);
    struct CMUnitTest *tests = NULL;
    for (ptrdiff_t i = 0; i < arrlen(names); i++)
        if (strcmp(path_extension(names[i]), ".txt") == 0)
            arrput(tests, ((struct CMUnitTest){.name = names[i],
                                               .test_func = transcript_holds,
                                               .initial_state =
                                                   keep(format_text("%s/%s", FOLDER, names[i]))}));
    int failures =
        tests ? _cmocka_run_group_tests("screens", tests, arrlenu(tests), NULL, NULL) : 1;
    arrfree(tests);
    free_texts(names);
    return failures;
}
