// How findings are kept, and how they are shown.
#include "cli/findings.h"
#include "sim/check/span.h"
#include "tests/support/test.h"

static const char *underlined(const char *line, const char *at) {
    SourceSpan span = span_at(line, strlen(line), (int)(strstr(line, at) - line) + 1);
    return keep(format_text("%.*s", (int)(span.end - span.start), line + span.start));
}

TEST(underlines_the_expression_at_a_column) {
    static const char *const CASES[][3] = {
        {"if (t >= d) tile[t] += tile[t - d];", "tile[t - ", "tile[t - d]"},
        {"if (t >= d) tile[t] += tile[t - d];", "+=", "tile[t]"},
        {"a[f(i)][j].x = 1;", "=", "a[f(i)][j].x"},
        {"else *count += 1;", "+=", "*count"},
        {"x = *(int *)p + 1;", "*(", "*(int *)p"},
        {"s->sum += v;", "+=", "s->sum"},
        {"return s->cells[2] > 1;", "cells", "s->cells[2]"},
        {"n = ++seen[m];", "++", "++seen[m]"},
        {"f(seen[m]++);", "++", "seen[m]"},
        {"v = reinterpret_cast<const float4 *>(p)[g];", "rein",
         "reinterpret_cast<const float4 *>(p)[g]"},
        {"  scan<<<2, 8>>>(in, out); // go", "scan", "scan<<<2, 8>>>(in, out)"},
        {"  scan<<<2, 8>>>(in, out); // go", "<<<", "scan<<<2, 8>>>(in, out)"},
        {"if (i<n && f(x)) g();", "i<n", "i"},
        {"atomicAdd(&sum, in[i] +", "atomic", "atomicAdd(&sum, in[i] +"},
        {"a == b", "==", "="},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(underlined(CASES[i][0], CASES[i][1]), CASES[i][2]);
}

TEST(a_span_always_lies_within_its_line) {
    static const char ALPHABET[] = "ab_ \t[]()<>*&+-=.:;\xed";
    uint64_t random = 1;
    for (int round = 0; round < 20000; round++) {
        size_t length = next_random(&random) % 12;
        char *line = allocate(length + !length, 1); // with no NUL, so that ASan sees an overrun
        for (size_t i = 0; i < length; i++)
            line[i] = ALPHABET[next_random(&random) % strlen(ALPHABET)];
        SourceSpan span = span_at(line, length, (int)(next_random(&random) % 15) - 1);
        assert_true(span.start <= span.end && span.end <= length);
        free(line);
    }
}

static Finding *add_race(Findings *findings, const char *file, int write_column, int read_column) {
    Finding *finding = findings_add(findings, (Cause){.kind = FINDING_RACE}, SEVERITY_ERROR, 18);
    finding->message = format_text("thread 2 reads tile[1]");
    finding->context = format_text("block 0, d = 1");
    finding->note = format_text("no barrier lies between them");
    finding->help = format_text("wait");
    finding_locate(finding, (Place){file, 2, read_column, NULL}, "read by thread %d", 2);
    finding_locate(finding, (Place){file, 2, write_column, NULL}, "written by thread 1");
    return finding;
}

static const char *rendered(Findings *findings, bool colour) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    print_findings(stream, findings, colour);
    assert_int_equal(fclose(stream), 0);
    findings_free(findings);
    return keep(text);
}

TEST(shows_both_accesses_under_their_line) {
    static const char *const SPELLINGS[] = {"{\n    tile[t] += tile[t - d];\n}\n",
                                            "\xef\xbb\xbf{\r\n    tile[t] += tile[t - d];\r\n}",
                                            "{\r    tile[t] += tile[t - d];"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        const char *file = scratch_file("scan.cu", SPELLINGS[i]);
        Findings findings = {0};
        add_race(&findings, file, 13, 16);
        assert_string_equal(
            rendered(&findings, false),
            keep(format_text("error[race]: thread 2 reads tile[1]\n"
                             "  --> %s:2:16  (block 0, d = 1)\n"
                             " 2 |     tile[t] += tile[t - d];\n"
                             "   |     -------    ^^^^^^^^^^^ read by thread 2\n"
                             "   |     written by thread 1\n"
                             "note: no barrier lies between them; 18 accesses in all\n"
                             "help: wait\n\n"
                             "warpstep: 1 error. `warpstep explain race` has an example.\n",
                             file)));
    }
}

TEST(aligns_after_tabs_and_wide_characters) {
    Findings findings = {0};
    add_race(&findings, scratch_file("scan.cu", "\n\t/*합계*/\ta[t] = a[0];\n"), 18, 20);
    assert_contains(rendered(&findings, false),
                    " 2 |     /*합계*/    a[t] = a[0];\n"
                    "   |                 ----   ^^^^ read by thread 2\n");
}

TEST(only_our_own_escapes_reach_the_terminal) {
    const char *file = scratch_file("\033[2J.cu", "\na = b; // \033[2J \xff\n");
    Findings findings = {0};
    add_race(&findings, file, 3, 5);
    const char *text = rendered(&findings, true);
    assert_contains(text, "\033[1;31merror[race]\033[0m");
    assert_lacks(text, "\033[2J");
    add_race(&findings, file, 3, 5);
    assert_lacks(rendered(&findings, false), "\033");
}

TEST(shows_other_files_and_survives_a_missing_one) {
    Findings findings = {0};
    Finding *finding = add_race(&findings, "no/such/file.cu", 3, 5);
    const char *header = scratch_file("a.h", "one\ntwo\nthree\nfour\nfive\nsix\n");
    finding_locate(finding, (Place){header, 6, 0, NULL}, "last");
    finding_locate(finding, (Place){header, 1, 1, NULL}, "first");
    finding_locate(finding, (Place){0}, "nowhere");
    const char *text = rendered(&findings, false);
    assert_contains(text, "(the source is not available)");
    assert_contains(text, "a.h:6\n 1 | one\n   | --- first\n...\n 6 | six\n   | --- last\n");
    assert_lacks(text, "nowhere");
}

TEST(counts_a_cause_once_and_keeps_only_so_many) {
    Findings findings = {0};
    for (uint32_t i = 0; i < 3 * MAX_FINDINGS; i++)
        findings_add(&findings, (Cause){.site = i / 2}, SEVERITY_WARNING, 5);
    assert_int_equal(arrlen(findings.list), MAX_FINDINGS);
    assert_int_equal(findings.list[0].count, 10);
    assert_true(findings.overflowed);
    assert_false(findings_have_error(&findings));
    assert_null(findings_add(&findings, (Cause){.detail = 1}, SEVERITY_ERROR, 1));
    assert_true(findings_have_error(&findings));
    findings_free(&findings);
}

TEST(writes_json_even_for_a_name_that_is_not_utf8) {
    Findings findings = {0};
    add_race(&findings, "caf\xe9.cu", 3, 5);
    json_t *report = report_as_json(&findings, NULL);
    const char *kind, *severity, *file;
    int line, count;
    assert_int_equal(json_unpack(report, "{s[{ss ss si s[{ss si}]}]}", "findings", "kind", &kind,
                                 "severity", &severity, "count", &count, "locations", "file", &file,
                                 "line", &line),
                     0);
    assert_string_equal(kind, "race");
    assert_string_equal(severity, "error");
    assert_string_equal(file, "caf�.cu");
    assert_true(line == 2 && count == 18);
    json_decref(report);
    findings_free(&findings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(underlines_the_expression_at_a_column),
        cmocka_unit_test(a_span_always_lies_within_its_line),
        cmocka_unit_test(shows_both_accesses_under_their_line),
        cmocka_unit_test(aligns_after_tabs_and_wide_characters),
        cmocka_unit_test(only_our_own_escapes_reach_the_terminal),
        cmocka_unit_test(shows_other_files_and_survives_a_missing_one),
        cmocka_unit_test(counts_a_cause_once_and_keeps_only_so_many),
        cmocka_unit_test(writes_json_even_for_a_name_that_is_not_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
