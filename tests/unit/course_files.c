// The files of a lesson folder: what they mean, and what a mistake in one is told.
#include "lessons/course/catalog.h"
#include "lessons/course/layout.h"
#include "lessons/course/lesson.h"
#include "lessons/course/marking.h"
#include "lessons/course/syntax.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <locale.h>

#define HEAD "<!-- lesson format=1 -->\n# Title\n"
#define CALL "format 1\nname sum\ncall void solve(const int *in, int *out, int n)\n"
#define ARRAYS CALL "input in[n] 0 9\noutput out[1]\n"

static bool load(Lesson *lesson, const char *markdown) {
    const char *folder = scratch_folder();
    write_in(folder, "program.cu", "int a;\n    int b;\nint c;\nint c;\n");
    write_in(folder, "lesson.md", markdown);
    return lesson_load(lesson, folder);
}

static const char LESSON[] =
    HEAD "Intro.\n\n## Page\n<!-- stop kernel=scan block=1 barrier=3 -->\n"
         "It is `1 2`<!--= tile --> and `5`<!--= left thread=4 block=0 -->.\n\n"
         "<details><summary>Answer</summary>\n\n<!-- stop at=done -->\n"
         "Then `7`<!--= out[1] -->, `8`<!--= out[2] -->.\n\n</details>\n\n"
         "## Other\n<!-- program edited finds=race -->\n```diff\n"
         "-int b;\n+int d;\n```\n<!-- stop program=edited -->";

static void check_lesson(const char *markdown) {
    Lesson lesson;
    assert_true(load(&lesson, markdown));
    assert_int_equal(arrlen(lesson.slides), 4);
    assert_string_equal(lesson.slides[1].answer, "7");
    assert_int_equal(lesson.slides[2].first, lesson.slides[1].first);
    assert_int_equal(lesson.slides[2].stop.kind, AT_DONE);
    assert_int_equal(lesson.slides[2].stop.block, 1);
    assert_null(lesson.slides[3].stop.kernel);
    assert_string_equal(lesson.programs[1].source.text, "int a;\nint d;\nint c;\nint c;\n");
    const Claim *tile = &lesson.claims[1], *left = &lesson.claims[2];
    assert_string_equal(tile->text, "1 2");
    assert_int_equal(tile->line, 7);
    assert_int_equal(tile->stop.barrier, 3);
    assert_int_equal(left->thread, 4);
    assert_string_equal(left->stop.kernel, "scan");
    assert_int_equal(left->stop.kind, AT_START);
    lesson_free(&lesson);
}

TEST(a_lesson_has_slides_stops_and_claims) { check_lesson(LESSON); }

TEST(a_bom_crlf_and_no_break_spaces_make_no_difference) {
    char *text = NULL;
    append_text(&text, "\xef\xbb\xbf");
    for (const char *at = LESSON; *at; at++) {
        if (*at == ' ')
            append_text(&text, "\xc2\xa0");
        else
            append_text(&text, "%s%c", *at == '\n' ? "\r" : "", *at);
    }
    check_lesson(text);
    arrfree(text);
}

TEST(a_mistake_in_a_lesson_names_its_line) {
    static const char *const CASES[][2] = {
        {"", "lesson.md:1: a lesson starts with"},
        {"<!-- lesson format=3 -->\n# T\n", "needs a newer warpstep"},
        {HEAD "\n<!-- stpo barrier=1 -->\n", ":4: a comment must start with"},
        {HEAD "<!-- stop barier=1 -->\n", ":3: 'barier=1' is not KEY=VALUE"},
        {HEAD "<!-- stop barrier=-1 -->\n", "'-1' is not a whole number"},
        {HEAD "<!-- stop at=middle -->\n", "at= is start, end"},
        {HEAD "<!-- stop program=x -->\n", "no program 'x'"},
        {HEAD "a\nb 5<!--= tile -->\n", ":4: <!--= ... --> must come straight after"},
        {HEAD "<details><summary>A</summary>\n\nx\n", "<details> is not closed"},
        {HEAD "<details><summary>A</summary>\nx\n", "a blank line must follow"},
        {HEAD "<!-- program p finds=rac -->\n", "no kind of finding called 'rac'"},
        {HEAD "<!-- program p options=\"--schedule x\" -->\n", "no schedule 'x'"},
        {HEAD "<!-- program p file=none.cu -->\n", "none.cu: No such file"},
        {HEAD "<!-- program p -->\n```diff\n-int c;\n```\n",
         ":3: the edit that starts \"-int c;\" fits 2"},
        {HEAD "<!-- program p -->\n```diff\n-int e;\n```\n", "fits 0 places"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Lesson lesson;
        assert_false(load(&lesson, CASES[i][0]));
        assert_contains(lesson.loader.error, CASES[i][1]);
        lesson_free(&lesson);
    }
}

TEST(a_mistake_in_checks_names_its_line) {
    static const char *const CASES[][2] = {
        {"name x\n", ":1: the first line must be 'format 2'"},
        {"format 1\nname ../x\n", ":2: expected 'name"},
        {"format 1\ncall void solve(Thing *in)\n", "parameter 'in' needs a plain type"},
        {CALL "input in[m] 0 9\n", ":4: in \"m\": an unknown name"},
        {CALL "input in[n] 9 0\n", "expected 'input ARRAY[LENGTH] LOW HIGH'"},
        {CALL "output out[n]\ncase n=1\n", "line describes in"},
        {ARRAYS "case\n", ":6: this case does not set n"},
        {ARRAYS "case n=(1\n", "a bracket or a comma is missing"},
        {ARRAYS "limit speed <= 1\n", "no counter called 'speed'"},
        {ARRAYS "cases n=1\n", "no line may start with 'cases'"},
        {ARRAYS "case n=1.5\n", "in \"1.5\""},
        {ARRAYS "case n=1 out=0..1\n", "no 'input' or 'inout' line above describes out"},
        {ARRAYS "case n=1 in=2..1\n", "expected 'case"},
        {ARRAYS "tolerance absolute=-1\n", "expected 'tolerance"},
        {ARRAYS "limit reads(n) <= 1\n", "a pointer called 'n'"},
        {ARRAYS "case n=1\nbuild make\n", "not both"},
        {"format 2\nsubmit ../a.cu\n", ":2: '../a.cu' is not a path within"},
        {"format 2\nexpect a.txt\n", "after 'run'"},
        {"format 2\nrun ./a > b\n", "no shell reads this line"},
        {"format 2\nname a\nbuild make\n", "it needs a 'name', a 'submit', a 'build' and a 'run'"},
        {ARRAYS, "it needs a 'name', a 'call' and a 'case'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *folder = scratch_folder();
        write_in(folder, "checks.txt", CASES[i][0]);
        Exercise exercise;
        assert_false(exercise_load(&exercise, folder));
        assert_contains(exercise.loader.error, CASES[i][1]);
        exercise_free(&exercise);
    }
}

TEST(files_that_are_not_text_are_refused) {
    const char *binary = scratch_file("binary", "");
    assert_true(write_file(binary, "a\0b", 3));
    const char *const cases[][2] = {
        {binary, "binary"},
        {scratch_folder(), "a folder"},
        {"/dev/zero", "not an ordinary file"},
        {scratch_file("big", keep(format_text("%*s", MAX_SOURCE_BYTES + 1, ""))), "1 MiB"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Loader loader = {0};
        assert_null(loader_read(&loader, cases[i][0]));
        assert_contains(loader.error, cases[i][1]);
        loader_free(&loader);
    }
}

static int64_t value_of_expression(const char *expression) {
    int64_t value;
    assert_null(evaluate(expression, &(Binding){"n", 1000}, 1, &value));
    return value;
}

TEST(expressions_agree_with_c) {
    uint64_t random = 1;
    for (int i = 0; i < 200; i++) {
        int64_t a = (int64_t)(next_random(&random) % 2000) - 1000,
                b = (int64_t)(next_random(&random) % 50) + 1;
        const char *text = keep(format_text(
            "n - %" PRId64 " * (n+1) / %" PRId64 " %% 7 - max(%" PRId64 ",3)", a, b, b));
        assert_int_equal(value_of_expression(text), 1000 - a * 1001 / b % 7 - LARGER(b, 3));
    }
    assert_int_equal(value_of_expression("log2(n) + log2(1024) + log2(0) + n/0"), 20);
    assert_true(value_of_expression("n*n*n*n*n*n*n*n*n") > INT32_MAX);
}

TEST(names_in_comments_and_strings_do_not_count) {
    assert_false(source_has_name(
        "// atomicInc\n/* atomicInc */ puts(\"\\\"atomicInc\"); my_atomicInc", "atomicInc"));
    assert_true(source_has_name("c = '\"'; atomicInc(p, 1);", "atomicInc"));
}

TEST(a_prediction_may_be_typed_in_any_style) {
    char **lines = split_lines(keep(strdup(contents_of("tests/course/predictions.txt"))));
    assert_true(arrlen(lines) > 30);
    for (ptrdiff_t i = 0; i < arrlen(lines); i++) {
        if (*lines[i] == '#') continue;
        char *rest = lines[i];
        const char *mark = strsep(&rest, "|"), *answer = strsep(&rest, "|");
        if (prediction_is_right(rest, answer) != !strcmp(mark, "right"))
            fail_msg("'%s' for `%s` must be %s", rest, answer, mark);
    }
    arrfree(lines);
}

#define ANSWER(text) "<details><summary>Answer</summary>\n\n" text "\n\n</details>\n\n"
#define HEAD_2 "<!-- lesson format=2 -->\n# T\n"

TEST(a_question_is_marked_by_value_or_by_choice_or_not_at_all) {
    Lesson lesson;
    assert_true(load(
        &lesson, HEAD
        "**Think:** why?\n\n" ANSWER("`race`<!--= finding -->") "**Predict:** which?\n\n" ANSWER(
            "`race`<!--= finding -->")));
    assert_true(lesson.slides[0].asks);
    assert_null(lesson.slides[0].answer);
    assert_string_equal(lesson.slides[1].answer, "race");
    lesson_free(&lesson);

    assert_true(
        load(&lesson, HEAD_2 "1. a\n2. b\n3. c\n\n" ANSWER("<!-- choice 3 -->\n`4`<!--= x -->")));
    assert_int_equal(lesson.slides[0].choices, 3);
    assert_int_equal(lesson.slides[0].right_choice, 3);
    assert_null(lesson.slides[0].answer);
    lesson_free(&lesson);

    static const char *const REFUSED[][2] = {
        {HEAD_2 ANSWER("`race`<!--= finding -->"), "offer choices"},
        {HEAD_2 "1. a\n2. b\n\n" ANSWER("<!-- choice 3 -->"), "from 1 to 2"},
        {HEAD_2 "Which?\n\n" ANSWER("<!-- choice 1 -->"), "a list numbered from 1"},
        {HEAD_2 "<!-- choice 1 -->\n", "the first thing in an answer"}};
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++) {
        assert_false(load(&lesson, REFUSED[i][0]));
        assert_contains(lesson.loader.error, REFUSED[i][1]);
        lesson_free(&lesson);
    }
}

TEST(text_fits_every_width_and_loses_nothing) {
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    Lesson lesson;
    assert_true(
        load(&lesson,
             HEAD "Some **words** 한글한글한글한글 \033[2J `x  y`\n\n1. first item\n2. second\n\n"
                  "| a | bb |\n|---|---|\n| ccc | d d d d d d |\n\n```text\n\tcode(line);\n```\n"));
    size_t expected = 0;
    for (int width = 80; width >= 8; width--) {
        Layout layout = {.width = width};
        layout_paragraphs(&layout, lesson.paragraphs, 0, arrlenu(lesson.paragraphs));
        size_t letters = 0;
        for (ptrdiff_t i = 0; i < arrlen(layout.lines); i++) {
            int columns = 0;
            for (ptrdiff_t j = 0; j < arrlen(layout.lines[i]); j++) {
                assert_true(wcwidth(layout.lines[i][j].character) > 0);
                columns += wcwidth(layout.lines[i][j].character);
                letters += layout.lines[i][j].character != L' ';
            }
            assert_in_range(columns, 0, width);
        }
        if (!expected) expected = letters;
        assert_int_equal(letters, expected);
        layout_free(&layout);
    }
    lesson_free(&lesson);
}

TEST(an_entry_is_found_by_any_of_its_names) {
    const char *folder = scratch_folder();
    write_in(folder, "07-first/lesson.md", "");
    write_in(folder, "07-first/exercise/checks.txt", CALL);
    write_in(folder, "notes/readme", "");
    CourseEntry *entries = catalog_of(folder);
    assert_int_equal(arrlen(entries), 1);
    static const char *const NAMES[] = {"07-first", "first", "7", "07", "sum"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        assert_ptr_equal(catalog_find(entries, NAMES[i]), entries);
    assert_null(catalog_find(entries, "notes"));
    catalog_free(entries);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lesson_has_slides_stops_and_claims),
        cmocka_unit_test(a_bom_crlf_and_no_break_spaces_make_no_difference),
        cmocka_unit_test(a_mistake_in_a_lesson_names_its_line),
        cmocka_unit_test(a_mistake_in_checks_names_its_line),
        cmocka_unit_test(files_that_are_not_text_are_refused),
        cmocka_unit_test(expressions_agree_with_c),
        cmocka_unit_test(names_in_comments_and_strings_do_not_count),
        cmocka_unit_test(a_question_is_marked_by_value_or_by_choice_or_not_at_all),
        cmocka_unit_test(a_prediction_may_be_typed_in_any_style),
        cmocka_unit_test(text_fits_every_width_and_loses_nothing),
        cmocka_unit_test(an_entry_is_found_by_any_of_its_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
