// The real Kokkos prints what our subset is held to by the tests in tests/programs.
#include "tests/support/test.h"

TEST(the_real_library_prints_the_same) {
    const char *program = keep(format_text("%s/real", scratch_folder()));
    Outcome built = RUN("clang-19", "-std=c++17", "-w", "-I/usr/include/trilinos", "-x", "c++",
                        "tests/programs/portability/kokkos.cu", "-o", program,
                        "-ltrilinos_kokkoscore", "-ldl", "-lstdc++", "-lm");
    assert_status(built, 0);
    Outcome ran = RUN(program);
    assert_status(ran, 0);
    assert_string_equal(ran.output, contents_of("tests/programs/portability/kokkos.out"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_real_library_prints_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
