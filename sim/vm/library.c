// Reads the two lists of functions twice: once to define them and once to fill the table.
#include "sim/vm/library.h"

#include "sim/include/warpstep/numerics.h"
#include "sim/vm/library_helpers.h"

#include <fenv.h>
#include <limits.h>
#include <stdio.h>

// clang-format off
#define FROM_BITS(T, word) ((union { uint64_t bits; T value; }){.bits = (word)}.value)
#define TO_BITS(T, result) _Generic((T)0, float: bits_of_float_result, double: bits_of_double, \
                                    int: word_bits, unsigned: word_bits, default: long_bits)(result)
// clang-format on

static uint64_t word_bits(uint32_t value) { return value; }
static uint64_t long_bits(uint64_t value) { return value; }

// What a GPU gives where the host's C library may make any NaN. One that came in goes out
// unchanged.
#define NEW_DOUBLE_NAN 0xfff8000000000000

static bool makes_nan(double result, double a, double b) {
    return isnan(result) && !isunordered(a, b);
}

#define UNUSED __attribute__((unused))
#define FUNCTION(name)                                                                             \
    static uint64_t call_##name(uint64_t first, UNUSED uint64_t second, UNUSED uint64_t third)
#define ARGUMENTS(qualifier, A, B, C)                                                              \
    qualifier A a = FROM_BITS(A, first);                                                           \
    UNUSED qualifier B b = FROM_BITS(B, second);                                                   \
    UNUSED qualifier C c = FROM_BITS(C, third)

#define THREE(R, name, A, B, C, value)                                                             \
    FUNCTION(name) {                                                                               \
        ARGUMENTS(const, A, B, C);                                                                 \
        R result = value;                                                                          \
        bool is_double = _Generic(result, double: true, default: false);                           \
        if (is_double && makes_nan(result, a, b)) return NEW_DOUBLE_NAN;                           \
        return TO_BITS(R, result);                                                                 \
    }
#define TWO(R, name, A, B, value) THREE(R, name, A, B, int, value)
#define ONE(R, name, A, value) THREE(R, name, A, int, int, value)

// `volatile` keeps the compiler from moving the arithmetic to where the mode is another.
#define ROUNDED_ONE(R, name, A, mode, value)                                                       \
    FUNCTION(name) {                                                                               \
        ARGUMENTS(volatile, A, A, A);                                                              \
        if (mode != FE_TONEAREST) fesetround(mode);                                                \
        volatile R result = value;                                                                 \
        if (mode != FE_TONEAREST) fesetround(FE_TONEAREST);                                        \
        return TO_BITS(R, result);                                                                 \
    }
#define ROUNDED_TWO ROUNDED_ONE
#define ROUNDED_THREE ROUNDED_ONE

enum { UNSIGNED, SIGNED };
#define COMPONENTS(name, width, is_signed, value)                                                  \
    FUNCTION(name) {                                                                               \
        UNUSED const int high = (int)low_bits(width - is_signed), low = is_signed * ~high;         \
        uint64_t result = 0;                                                                       \
        for (int i = 0; i < 32 / width; i++) {                                                     \
            int a = component(first, i, width, is_signed);                                         \
            UNUSED int b = component(second, i, width, is_signed);                                 \
            result |= ((value) & low_bits(width)) << i * width;                                    \
        }                                                                                          \
        return result;                                                                             \
    }
#define PACKED(name, sign, value)                                                                  \
    COMPONENTS(name##2, 16, sign, value) COMPONENTS(name##4, 8, sign, value)
#define PACKED_ONE PACKED

#define INTRINSIC(name, text, value) THREE(uint64_t, name, uint64_t, uint64_t, uint64_t, value)
#include "sim/vm/library_intrinsics.h"

#include "sim/include/warpstep/library_list.h"

// A function from reals to a real counts as one operation, and a fused one as two.
#define IS_REAL(T) _Generic((T)0, float: 1, double: 1, default: 0)
#define ONE(R, name, A, ...) {#name, call_##name, IS_REAL(R) && IS_REAL(A)},
#define TWO ONE
#define THREE ONE
#define ROUNDED_ONE ONE
#define ROUNDED_TWO ONE
#define ROUNDED_THREE(R, name, ...) {#name, call_##name, 2},
#define PACKED(name, ...) {#name "2", call_##name##2, 0}, {#name "4", call_##name##4, 0},
#define PACKED_ONE PACKED
#define INTRINSIC(name, text, value) {text, call_##name, 0},
static const LibraryFunction functions[] = {
#include "sim/include/warpstep/library_list.h"
#include "sim/vm/library_intrinsics.h"
};

static int find_exactly(const char *name) {
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(functions[i].name, name) == 0) return (int)i;
    return -1;
}

// "llvm.floor.f32" is floorf, and "llvm.lround.i64.f64" is lround.
static int find_by_c_name(const char *intrinsic) {
    char stem[24], name[32];
    if (sscanf(intrinsic, "llvm.%23[a-z0-9]", stem) != 1) return -1;
    bool is_float = strstr(intrinsic, ".f32");
    if (!is_float && !strstr(intrinsic, ".f64")) return -1;
    const char *c_name = strcmp(stem, "minnum") == 0      ? "fmin"
                         : strcmp(stem, "maxnum") == 0    ? "fmax"
                         : strcmp(stem, "roundeven") == 0 ? "rint"
                                                          : stem;
    snprintf(name, sizeof name, "%s%s", c_name, is_float ? "f" : "");
    return find_exactly(name);
}

int library_find(const char *name) {
    int index = find_exactly(name);
    return index >= 0 ? index : find_by_c_name(name);
}

const LibraryFunction *library_function(int index) { return &functions[index]; }
