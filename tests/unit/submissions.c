// A class is read as it comes: who the students are, and which files are each one's answer.
#include "lessons/course/grades.h"
#include "tests/support/test.h"

#include <unistd.h>

#define ANSWER "void solve(const int *in, int *out, int n) {}\n"

#define AFTER(lines) (lines ANSWER)

static Exercise exercise;

static const char *path_in(const char *folder, const char *name) {
    return keep(format_text("%s/%s", folder, name));
}

// Names and texts take turns, up to a NULL.
static const char *folder_with(const char *const *files) {
    const char *folder = scratch_folder();
    for (; *files; files += 2) write_in(folder, files[0], files[1]);
    return folder;
}

#define FOLDER(...) folder_with((const char *[]){__VA_ARGS__, NULL})

// `z` is the open zip file.
static const char *zip_by(const char *path, const char *python) {
    const char *script = keep(format_text("import sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], "
                                          "'w', zipfile.ZIP_DEFLATED) as z:\n %s",
                                          python));
    assert_status(RUN("python3", "-c", script, path), 0);
    return path;
}

static const char *packed(const char *folder, const char *name) {
    const char *archive = path_in(scratch_folder(), name);
    assert_status(RUN("tar", "-czf", archive, "-C", folder, "."), 0);
    return archive;
}

// A line for each student, "NAME (ID): FILE FILE", and then what was skipped.
static const char *roster_of(const char *const *paths, size_t count) {
    Class class = {&exercise, .size_limit = 2 << 20};
    char *text = NULL;
    append_text(&text, "%s", class_read(&class, paths, count) ? "" : class.loader.error);
    for (const Submission *each = class.submissions; each < END_OF(class.submissions); each++) {
        append_text(&text, *each->id ? "%s (%s):" : "%s%s:", each->name, each->id);
        for (ptrdiff_t i = 0; i < arrlen(each->answer.files); i++)
            append_text(&text, " %s", each->answer.files[i].path);
        append_text(&text, "%s%s\n", each->problem ? " " : "", each->problem ? each->problem : "");
    }
    for (ptrdiff_t i = 0; i < arrlen(class.skipped); i++)
        append_text(&text, "-%s\n", class.skipped[i]);
    const char *kept = keep(format_text("%s", text));
    arrfree(text);
    class_free(&class);
    return kept;
}

#define ROSTER(...)                                                                                \
    roster_of((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

// As a folder, as `folder/*`, as an archive, and as an archive with a folder around it.
static void assert_roster(const char *folder, const char *wanted) {
    assert_string_equal(ROSTER(folder), wanted);
    char **names = list_folder(folder);
    const char **paths = NULL;
    for (ptrdiff_t i = 0; i < arrlen(names); i++)
        if (*names[i] != '.') arrput(paths, path_in(folder, names[i]));
    assert_string_equal(roster_of(paths, arrlenu(paths)), wanted);
    arrfree(paths);
    free_texts(names);
    assert_string_equal(ROSTER(packed(folder, "class.tgz")), wanted);
    const char *outer = scratch_folder();
    assert_status(RUN("cp", "-R", folder, path_in(outer, "week 3")), 0);
    assert_string_equal(ROSTER(packed(outer, "class.tar.gz")), wanted);
}

TEST(a_folder_for_each_student) {
    const char *class = FOLDER(
        ".DS_Store", "x", "a/running-max.cu", ANSWER, "a/draft.cu", "void solve() {}",
        "b/hw/mine.hip", ANSWER, "b/hw/old/mine.hip", "void solve() {}", "c/x.cu",
        AFTER("#include \"inc/a.h\"\nint twice(int);\n"), "c/inc/a.h", "#include \"../b.h\"",
        "c/b.h", "", "c/twice.cu", "int twice(int a) { return 2 * a; }", "c/test.cu",
        "int twice(int) { return 0; } int main() {}", "d/report.pdf", "%PDF", "e/1.cu", ANSWER,
        "e/2.cu", "void solve() {}", "grades/grades.csv", "submission", "handout.pdf", "%PDF");
    zip_by(path_in(class, "f.zip"), "z.writestr('과제/a.cu', '"
                                    "void solve() {}"
                                    "'.encode('utf-16'))\n"
                                    " z.writestr('__MACOSX/a.cu', 'void solve() { 1; }')");
    assert_roster(
        class, "a: running-max.cu\nb: hw/mine.hip\nc: x.cu inc/a.h b.h twice.cu\n"
               "d: There is no .cu or .hip file.\n"
               "e: There are several source files (1.cu, 2.cu). Hand in just one, or call only the "
               "answer running-max.cu.\nf: 과제/a.cu\n-grades\n-handout.pdf\n");
}

TEST(a_file_for_each_student) {
    const char *class = FOLDER("ann.cu", AFTER("#include \"util.h\"\n#include \"bo.cu\"\n"),
                               "ann.hip", ANSWER, "bo.cu", ANSWER, "util.h", "");
    assert_roster(class, "ann: ann.cu util.h\nann (2): ann.hip\nbo: bo.cu\n");
    assert_string_equal(ROSTER(path_in(class, "ann.cu")), "ann: ann.cu util.h\n");
    assert_int_equal(symlink("bo.cu", path_in(class, "cy.cu")), 0);
    assert_contains(ROSTER(class),
                    "cy: There is no .cu or .hip file. cy.cu is a link, not a file.\n");
}

TEST(a_canvas_download) {
    const char *class =
        FOLDER("aa_11_9001_scan-2.cu", AFTER("#include \"util.h\"\n#include \"v-1.h\"\n"),
               "aa_11_9002_util-1.h", "", "aa_11_9003_v-1.h", "", "aa_12_9004_my_scan.cu", ANSWER,
               "cc_14_9006_essay.pdf", "%PDF");
    zip_by(path_in(class, "bb_LATE_13_9005_hw.zip"), "z.writestr('a.cu', 'void solve() {}')");
    assert_roster(class,
                  "aa (11): scan.cu util.h v-1.h\naa (2) (12): my_scan.cu\nbb (13): hw.zip/a.cu\n"
                  "cc (14): There is no .cu or .hip file.\n");
}

TEST(a_moodle_download) {
    assert_roster(FOLDER("A É_7_assignsubmission_file/a.cu", ANSWER,
                         "A É_7_assignsubmission_onlinetext/onlinetext.html", "<p>",
                         "B_8_assignsubmission_file_/b.cu", ANSWER,
                         "C_9_assignsubmission_file_c.cu", AFTER("#include \"c.h\"\n"),
                         "C_9_assignsubmission_file_c.h", ""),
                  "A É (7): a.cu\nB (8): b.cu\nC (9): c.cu c.h\n");
}

TEST(a_gradescope_export) {
    static const char METADATA[] =
        "---\nsubmission_1:\n  :submitters:\n  - :name: 'A O''B'\n    :sid: '007'\n    :email: "
        "a@example.org\n"
        "  :history:\n  - :id: 3\n    :submitters:\n    - :name: Earlier\n"
        "submission_12:\n  :created_at: now\n  :submitters:\n  - :sid: 8\n    :name: C/D\n  - "
        ":name: E\n    :sid: \n";
    const char *outer = FOLDER("assignment_5_export/submission_metadata.yml", METADATA,
                               "assignment_5_export/submission_1/a.cu", ANSWER,
                               "assignment_5_export/submission_12/b.cu", ANSWER);
    assert_roster(path_in(outer, "assignment_5_export"), "A O'B (007): a.cu\nC D & E (8): b.cu\n");
    assert_string_equal(ROSTER(outer), "A O'B (007): a.cu\nC D & E (8): b.cu\n");
}

TEST(operands_may_be_classes_or_students) {
    const char *root =
        FOLDER("am/a.cu", ANSWER, "am/b.cu", ANSWER, "pm/c.cu", ANSWER, "pm/d/x.cu", ANSWER,
               "e/running-max.cu", ANSWER, "f/running-max.cu", ANSWER, "one/student/a_1_2000_x.cu",
               ANSWER, "one/student/b_2_2001_x.cu", ANSWER);
    assert_string_equal(ROSTER(path_in(root, "am"), path_in(root, "pm/")),
                        "a: a.cu\nb: b.cu\nc: c.cu\nd: x.cu\n");
    assert_string_equal(ROSTER(path_in(root, "e/")), "e: running-max.cu\n");
    assert_string_equal(
        ROSTER(path_in(root, "e/running-max.cu"), path_in(root, "f/running-max.cu")),
        "e: running-max.cu\nf: running-max.cu\n");
    // On Gradescope, a student who could pass for a class would get the points of several.
    assert_string_equal(ROSTER(path_in(root, "one")), "student: a_1_2000_x.cu\n");
}

TEST(a_bad_archive_fails_alone) {
    const char *folder = scratch_folder();
    const char *roster = ROSTER(
        zip_by(path_in(folder, "class.zip"),
               "import io\n"
               " for name in 'abcdefg': z.writestr('all/' + name + '/x.cu', 'void solve() {}')\n"
               " z.writestr('all/a/../../../escaped.cu', '')\n"
               " link = zipfile.ZipInfo('all/b/link.h'); link.external_attr = 0o120777 << 16\n"
               " z.writestr(link, '../a/x.cu')\n"
               " z.writestr('all/c/huge.dat', bytes(3 << 20))\n"
               " for i in range(3): z.writestr('all/d/%d.txt' % i, 'a' * 900000)\n"
               " inner = io.BytesIO()\n"
               " with zipfile.ZipFile(inner, 'w', zipfile.ZIP_DEFLATED) as y: y.writestr('z', "
               "bytes(3 << 20))\n"
               " z.writestr('all/e/bomb.zip', inner.getvalue())\n"
               " z.writestr('all/f/cut.zip', 'PK, and no more')"));
    static const char *const LINES[] = {"a: The archive has a path that leads out",
                                        "b: The archive has a link",
                                        "c: It is larger than the limit of 2 MiB",
                                        "d: It is larger",
                                        "e: It is larger",
                                        "f: The archive cannot be read",
                                        "g: x.cu\n"};
    for (size_t i = 0; i < COUNT_OF(LINES); i++) assert_contains(roster, LINES[i]);
    char **names = list_folder(folder);
    assert_int_equal(arrlen(names), 1);
    free_texts(names);
    assert_contains(ROSTER(scratch_file("class.zip", "not a zip")),
                    "class.zip: The archive cannot be read");

    // A path that starts outside belongs to nobody, and must not hide the class.
    roster = ROSTER(zip_by(
        path_in(folder, "other.zip"),
        "for name in 'all/a/x.cu', 'all/b/x.cu', '../c.cu': z.writestr(name, 'void solve() {}')"));
    assert_contains(roster, "a: x.cu\nb: x.cu\n");
    assert_contains(roster, "c: The archive has a path that leads out");
}

TEST(every_student_gets_a_row_and_names_stay_text) {
    const char *folder = FOLDER("=1+1.cu", ANSWER, "a \"b\",\033c.cu",
                                "// mine\nvoid solve(const int*in,int*out,int n){}", "cy.cu",
                                "void solve() {}", "di.cu", "void solve() { /* TODO */ ; }");
    const char *results = scratch_folder();
    Class class = {&exercise, .size_limit = 1 << 20};
    assert_true(class_read(&class, &folder, 1));
    class_find_identical(&class, &(SourceText){"starter.cu", "void solve() {;}", false});
    for (Submission *each = class.submissions; each < END_OF(class.submissions); each++) {
        verdict_fail(&each->verdict, "race", "@x");
        each->verdict.worth = 3;
        each->verdict.earned = !strcmp(each->name, "cy");
    }
    assert_true(write_grades(results, "sum", class.submissions, 5));
    const char *csv = contents_of(path_in(results, "grades.csv"));
    assert_contains(csv, "\n\"'=1+1\",sum,fail,0,race,,\"'@x\",1,,,0,0,\"a \"\"b\"\",\\x1bc\",");
    assert_contains(csv, "\n\"a \"\"b\"\",\\x1bc\",sum,fail,0,race,,\"'@x\",1,,,0,0,\"'=1+1\",");
    assert_contains(csv, "\ncy,sum,fail,1.67,race,,\"'@x\",1,,,0,0,,");
    assert_contains(csv, "\ndi,sum,fail,0,race,,\"'@x\",1,,,0,0,\"(the starter)\",");
    assert_contains(contents_of(path_in(results, "feedback/cy.json")), "\"score\": 1.67,");

    class_keep_part(&class, 3, 4);
    assert_true(write_grades(results, "sum", class.submissions, 5));
    assert_int_not_equal(access(path_in(results, "feedback/cy.txt"), F_OK), 0);
    assert_contains(contents_of(path_in(results, "earlier-1/feedback/cy.txt")), "FAILED");
    assert_string_equal(contents_of(path_in(results, "earlier-1/grades.csv")), csv);
    class_free(&class);
}

TEST(a_plain_path_has_dots_only_at_its_start) {
    static const char *const PARTS[] = {"a/", "bb/", "../", "./", "/", "..c/"};
    uint64_t random = 1;
    for (int round = 0; round < 500; round++) {
        char *path = NULL;
        int depth = 0, least = 0;
        append_text(&path, "./");
        for (int i = 0; i < 7; i++) {
            size_t part = next_random(&random) % COUNT_OF(PARTS);
            append_text(&path, "%s", PARTS[part]);
            depth += part == 2 ? -1 : part < 2 || part == 5;
            least = SMALLER(least, depth);
        }
        append_text(&path, "x");
        const char *plain = keep(plain_path(path));
        assert_int_equal(count_occurrences(plain, "../"), -least);
        assert_int_equal(count_occurrences(plain, "/"), depth - 2 * least);
        assert_int_equal(leaves_its_folder(plain), least < 0);
        arrfree(path);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_for_each_student),
        cmocka_unit_test(a_file_for_each_student),
        cmocka_unit_test(a_canvas_download),
        cmocka_unit_test(a_moodle_download),
        cmocka_unit_test(a_gradescope_export),
        cmocka_unit_test(operands_may_be_classes_or_students),
        cmocka_unit_test(a_bad_archive_fails_alone),
        cmocka_unit_test(every_student_gets_a_row_and_names_stay_text),
        cmocka_unit_test(a_plain_path_has_dots_only_at_its_start),
    };
    bool is_loaded = exercise_load(&exercise, "lessons/11-block-sums/exercise");
    int failed = is_loaded ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    exercise_free(&exercise);
    return failed;
}
