// Reading nvcc's command line.
#include "sim/front/compile/flags.h"
#include "tests/support/test.h"

static const char *joined(char **words) {
    char *text = NULL;
    for (size_t i = 0; i < arrlenu(words); i++) append_text(&text, "%s%s", i ? "|" : "", words[i]);
    const char *kept = keep(format_text("%s", text ? text : ""));
    arrfree(text);
    return kept;
}

static const char *read_line(Flags *flags, const char *line) {
    const char **words = NULL;
    char *rest = keep(format_text("%s", line));
    for (char *word; (word = strsep(&rest, " "));) arrput(words, word);
    *flags = (Flags){.driver = DRIVER_NVCC};
    char *error = flags_read(flags, words, arrlenu(words));
    arrfree(words);
    return error ? keep(error) : "";
}

TEST(takes_what_build_files_pass) {
    Flags flags;
    assert_string_equal(
        read_line(
            &flags,
            "-forward-unknown-to-host-compiler -ccbin g++ -O3 -O 2 -Werror all-warnings -t0 "
            "-DA=1,B -D PAIR=1\\,2 -DF(a,b)=a -UC -Iinc -I more -isystem=sys -std=c++20 "
            "--generate-code=arch=compute_70,code=[compute_70,sm_70] -gencode "
            "arch=compute_86,code=sm_86 "
            "-Xptxas -v -Xcompiler -Wall,-fopenmp,-funsigned-char,-Werror -lineinfo -MD -MF a.d "
            "-x cu -dc a.cpp -lm x.a -Xlinker -rpath,. -Llib -oa.o"),
        "");
    assert_string_equal(joined(flags.macros),
                        "-DA=1|-DB|-DPAIR=1,2|-DF(a,b)=a|-UC|-D__CUDACC_RDC__");
    assert_string_equal(joined(flags.include_folders), "inc|more");
    assert_string_equal(joined(flags.system_folders), "sys");
    assert_string_equal(joined(flags.clang_flags), "-fopenmp|-funsigned-char");
    assert_string_equal(joined(flags.sources), "a.cpp");
    assert_string_equal(joined(flags.link_words), "-lm|x.a|-Wl,-rpath,.|-Llib");
    assert_string_equal(flags.output, "a.o");
    assert_int_equal(flags.architecture, 86);
    assert_int_equal(flags.stage, STAGE_COMPILE);
    assert_true(flags.is_relocatable && flags.writes_dependencies && !flags.is_verbose);
    flags_free(&flags);
}

TEST(takes_the_newest_architecture_that_the_card_could_run) {
    static const struct {
        const char *line;
        unsigned architecture;
    } CASES[] = {{"a.cu", 90},
                 {"-arch=sm_35", 75},
                 {"-arch sm_89", 89},
                 {"-arch=native", 90},
                 {"-arch=sm_90a", 90},
                 {"-arch=sm_120", 90},
                 {"-arch=compute_80 -code=sm_86", 80}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Flags flags;
        assert_string_equal(read_line(&flags, CASES[i].line), "");
        assert_int_equal(architecture_of(&flags), CASES[i].architecture);
        flags_free(&flags);
    }
}

TEST(refuses_what_it_lacks_by_name) {
    const char *folder = scratch_folder(), *itself = keep(format_text("@%s/flags", folder));
    write_in(folder, "flags", itself);
    const char *const cases[][2] = {
        {"-cubin", "-cubin is not supported"},
        {"-m32", "-m32 is not supported"},
        {"-std=c++23", "the latest is c++20"},
        {"-rdc=yes", "-rdc takes true or false"},
        {"-Xcompiler -mlong-double-64", "-mlong-double-64 is not supported"},
        {"a.cu -o", "-o needs a value"},
        {"-optf absent", "absent: no such file"},
        {itself, "include one another"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Flags flags;
        assert_contains(read_line(&flags, cases[i][0]), cases[i][1]);
        flags_free(&flags);
    }
}

// Whatever else is on the line, a source at its start is never lost, and nothing is read out of
// bounds.
TEST(survives_any_line) {
    static const char *const PIECES[] = {
        " ", " ",         "-",   "--",  "=",    ",", "\\",           "\"",  "D",      "o",   "x",
        "O", "Xcompiler", "std", "c++", "arch", "_", "offload-arch", "gfx", "Werror", "Wl,", "t"};
    for (uint64_t seed = 0, random = 0; seed < 2000; seed++) {
        char *line = NULL;
        append_text(&line, "a.cu -");
        for (int i = 0; i < 8; i++)
            append_text(&line, "%s", PIECES[next_random(&random) % COUNT_OF(PIECES)]);
        Flags flags;
        read_line(&flags, line);
        assert_true(starts_with(joined(flags.sources), "a.cu"));
        flags_free(&flags);
        arrfree(line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_what_build_files_pass),
        cmocka_unit_test(takes_the_newest_architecture_that_the_card_could_run),
        cmocka_unit_test(refuses_what_it_lacks_by_name),
        cmocka_unit_test(survives_any_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
