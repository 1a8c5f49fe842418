// The library's table, and the functions that have no counterpart in the C library. What a GPU
// gives for each function is in tests/programs/intrinsics.
#include "sim/vm/library.h"
#include "sim/vm/arithmetic.h"
#include "tests/support/test.h"

static uint64_t call(const char *name, uint64_t a, uint64_t b, uint64_t c) {
    int index = library_find(name);
    assert_true(index >= 0);
    return library_function(index)->call(a, b, c);
}

static double call_real(const char *name, double x) {
    return double_of_bits(call(name, bits_of_double(x), 0, 0));
}

TEST(an_intrinsic_finds_the_c_function_that_it_stands_for) {
    static const char *const pairs[][2] = {
        {"llvm.floor.f32", "floorf"},    {"llvm.exp2.f64", "exp2"},
        {"llvm.minnum.f32", "fminf"},    {"llvm.lround.i64.f32", "lroundf"},
        {"llvm.ldexp.f64.i32", "ldexp"}, {"llvm.powi.f32.i32", "powif"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_true(library_find(pairs[i][1]) >= 0);
        assert_int_equal(library_find(pairs[i][0]), library_find(pairs[i][1]));
    }
    assert_int_equal(library_find("llvm.floor.f16"), -1);
    assert_int_equal(library_find("llvm.unheard.f32"), -1);
    assert_int_equal(library_find("strlen"), -1);
}

TEST(integer_intrinsics_keep_to_their_width) {
    assert_int_equal(call("llvm.ctlz.i16", 1, 0, 0), 15);
    assert_int_equal(call("llvm.cttz.i8", 0, 0, 0), 8);
    assert_int_equal(call("llvm.bswap.i16", 0x1234, 0, 0), 0x3412);
    assert_int_equal(call("llvm.bitreverse.i8", 0x03, 0, 0), 0xc0);
    assert_int_equal(call("llvm.fshl.i8", 0x81, 0x81, 9), 0x03);
    assert_int_equal(call("llvm.fshr.i64", 1, 2, 1), 0x8000000000000001);
    assert_int_equal(call("llvm.fshr.i32", 1, 2, 32), 2);
}

TEST(every_16_bit_float_survives_widening_in_every_rounding_mode) {
    for (int fraction_bits = 7; fraction_bits <= 10; fraction_bits += 3)
        for (uint32_t bits = 0; bits <= 0xffff; bits++) {
            float value = float_of_bits(call("__warpstep_widen", bits, fraction_bits, 0));
            uint64_t back =
                call("__warpstep_narrow", bits_of_double(value), fraction_bits, bits % 4);
            assert_int_equal(back, isnan(value) ? 0x7fff : bits);
        }
}

TEST(directed_rounding_brackets_the_exact_product_and_is_undone) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        uint32_t a = next_random(&seed) & 0xbfffffff, b = next_random(&seed) & 0xbfffffff;
        double exact = (double)float_of_bits(a) * float_of_bits(b);
        float below = float_of_bits(call("__fmul_rd", a, b, 0));
        float above = float_of_bits(call("__fmul_ru", a, b, 0));
        assert_true(below <= exact && exact <= above);
        assert_true(above <= nextafterf(below, INFINITY));
        assert_int_equal(call("__fmul_rn", a, b, 0), bits_of_float_result((float)exact));
    }
}

TEST(the_inverse_error_functions_invert) {
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        double y = (double)(next_random(&seed) >> 11) * 0x1p-52 - 1, tail = ldexp(1 + y, -i / 2);
        assert_true(fabs(erf(call_real("erfinv", y)) - y) <= 1e-15 * fabs(y));
        assert_true(fabs(erfc(call_real("erfcinv", tail)) - tail) <= 1e-12 * tail);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_intrinsic_finds_the_c_function_that_it_stands_for),
        cmocka_unit_test(integer_intrinsics_keep_to_their_width),
        cmocka_unit_test(every_16_bit_float_survives_widening_in_every_rounding_mode),
        cmocka_unit_test(directed_rounding_brackets_the_exact_product_and_is_undone),
        cmocka_unit_test(the_inverse_error_functions_invert),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
