// Runs the commands that the README and the manual show in their code blocks.
#include "sim/front/compile.h"
#include "tests/support/test.h"

#include <unistd.h>

// These need a GPU, a reader's own project or class, or minutes, and have tests of their own. With
// --help added, their options are still checked.
static const char *const ONLY_PARSED[] = {" gpu ",     " diff ", " grade ", " audit ",
                                          " --watch ", " with ", " lab ",   " gpu/bench/"};

static char **words_of(const char *command) {
    char **words = NULL, *rest;
    for (char *word = strtok_r(keep(strdup(command)), " ", &rest); word && *word != '#';
         word = strtok_r(NULL, " ", &rest))
        arrput(words, word);
    return words;
}

static void check_make(const char *command) {
    char **words = words_of(command);
    const char *rules = RUN("sh", "-c", "cat make/*.mk gpu/template/Makefile").output;
    for (size_t i = 1; i < arrlenu(words) && !strchr("-&|;", *words[i]) && !strchr(words[i], '=');
         i++)
        if (!strstr(rules, keep(format_text("\n%s:", words[i]))))
            fail_msg("there is no rule for: %s", command);
    arrfree(words);
}

// A source file that is not in the repository stands for the reader's own.
static void supply_sources(const char *folder, const char *command) {
    char **words = words_of(command);
    for (size_t i = 0; i < arrlenu(words); i++)
        if (is_source_name(words[i]) && !starts_with(words[i], "lessons/") &&
            access(words[i], F_OK))
            write_in(folder, words[i], contents_of("lessons/11-block-sums/program.cu"));
    arrfree(words);
}

static void check_warpstep(const char *folder, const char *command) {
    const char *extra = "", *spaced = keep(format_text("%s ", command));
    // With a size, the stepper prints its screen and needs no terminal.
    if (strstr(spaced, " step ") && !strstr(spaced, " --size ") && !strstr(spaced, " --print "))
        extra = "--size 80x24";
    for (size_t i = 0; i < COUNT_OF(ONLY_PARSED); i++)
        if (strstr(spaced, ONLY_PARSED[i])) extra = "--help";
    supply_sources(folder, command);
    const char *script =
        keep(format_text("warpstep() { first=$1; shift; \"$0\" \"$first\" %s \"$@\"; }\n%s", extra,
                         strstr(command, "warpstep")));
    Surroundings there = {.folder = folder,
                          .setup = "export XDG_STATE_HOME=$PWD/state XDG_DATA_HOME=$PWD/data"};
    Outcome outcome = RUN_IN(there, "sh", "-c", script, warpstep_path());
    if (outcome.status > 1)
        fail_msg("%s\nexits with %d: %s", command, outcome.status, outcome.errors);
}

static const char *reader_folder(void) {
    const char *folder = scratch_folder();
    static const char *const LINKED[] = {"lessons", "tests", "docs", "bench"};
    for (size_t i = 0; i < COUNT_OF(LINKED); i++)
        assert_int_equal(
            symlink(keep(realpath(LINKED[i], NULL)), keep(format_text("%s/%s", folder, LINKED[i]))),
            0);
    return folder;
}

static void check_page(void **state) {
    const char *folder = reader_folder();
    char *text = keep(strdup(contents_of(*state))), *rest;
    for (char *joint; (joint = strstr(text, "\\\n"));) joint[0] = joint[1] = ' ';
    bool in_block = false;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        in_block ^= starts_with(line + strspn(line, " "), "```");
        if (!in_block) continue;
        if (starts_with(line, "$ ")) line += 2;
        if (starts_with(line, "make ")) check_make(line);
        if (starts_with(line, "warpstep ") || starts_with(line, "build/warpstep "))
            check_warpstep(folder, line);
    }
}

TEST(the_list_of_commands_is_whole) {
    const char *page = contents_of("docs/commands.md");
    const char *help = WARPSTEP("--help").output;
    for (const char *line = strstr(help, "Commands:");
         line && (line = strchr(line + 1, '\n')) && line[1] == ' ';)
        assert_contains(page, keep(format_text("| `%.*s", (int)strcspn(line + 3, " "), line + 3)));
}

int main(void) {
    struct CMUnitTest *tests = NULL;
    arrput(tests, (struct CMUnitTest)cmocka_unit_test(the_list_of_commands_is_whole));
    char *pages = keep(strdup(RUN("sh", "-c", "ls *.md docs/*.md").output)), *rest;
    for (char *page = strtok_r(pages, "\n", &rest); page; page = strtok_r(NULL, "\n", &rest))
        arrput(tests, ((struct CMUnitTest){page, check_page, .initial_state = page}));
    int failed = _cmocka_run_group_tests("docs", tests, arrlenu(tests), NULL, NULL);
    arrfree(tests);
    return failed;
}
