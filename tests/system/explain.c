// Every page of `warpstep explain` is true: its wrong program draws that finding and no other, and
// its right program draws none. They are all compiled as one, each in a namespace.
#include "sim/finding.h"
#include "tests/support/test.h"

enum { WRONG, RIGHT, PROGRAMS_A_PAGE };

static const char *all_programs(void) {
    static const char FENCE[] = "```cuda\n";
    char *source = NULL, *choice = NULL;
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        const char *rest =
            contents_of(keep(format_text("docs/findings/%s.md", FINDING_KIND_NAMES[kind])));
        for (unsigned which = WRONG; which <= RIGHT; which++) {
            unsigned number = kind * PROGRAMS_A_PAGE + which;
            assert_contains(rest, FENCE);
            rest = strstr(rest, FENCE) + strlen(FENCE);
            append_text(&source, "namespace n%u {\n%.*s}\n", number, (int)strcspn(rest, "`"), rest);
            append_text(&choice, "n%u::main, ", number);
        }
    }
    append_text(&source,
                "int (*mains[])() = {%s};\n"
                "int main(int, char **words) { return mains[atoi(words[1])](); }\n",
                choice);
    const char *path = scratch_file("pages.cu", source);
    arrfree(source);
    arrfree(choice);
    return path;
}

static Outcome run_program(const char *path, FindingKind kind, unsigned which) {
    return WARPSTEP("run", "--max-steps", "100000", path, "--",
                    keep(format_text("%u", kind * PROGRAMS_A_PAGE + which)));
}

TEST(each_page_shows_its_finding_and_the_cure) {
    const char *path = all_programs();
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        Outcome wrong = run_program(path, kind, WRONG), right = run_program(path, kind, RIGHT);
        assert_contains(wrong.errors, keep(format_text("[%s]: ", FINDING_KIND_NAMES[kind])));
        assert_int_equal(count_occurrences(wrong.errors, "]: "), 1);
        assert_contains(wrong.errors, "--> ");
        assert_status(right, 0);
        assert_lacks(right.errors, "]: ");
    }
}

TEST(prints_a_page_as_plain_text) {
    Outcome page = WARPSTEP("explain", "race");
    assert_status(page, 0);
    assert_true(starts_with(page.output, "race: "));
    assert_contains(page.output, "\n    __global__ void shift() {\n");
    assert_lacks(page.output, "```");
}

TEST(lists_every_kind) {
    Outcome list = WARPSTEP("explain");
    assert_status(list, 0);
    assert_int_equal(count_occurrences(list.output, "\n"), FINDING_KIND_COUNT);
    assert_contains(list.output, "a kernel does not end\n");
}

TEST(suggests_the_kind_that_was_meant) {
    Outcome outcome = WARPSTEP("explain", "uninitialised");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "did you mean 'uninitialized'?");
    assert_contains(WARPSTEP("explain", "../lesson-format").errors, "no finding is called");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_page_shows_its_finding_and_the_cure),
        cmocka_unit_test(prints_a_page_as_plain_text),
        cmocka_unit_test(lists_every_kind),
        cmocka_unit_test(suggests_the_kind_that_was_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
