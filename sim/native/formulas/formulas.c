// The formulas of sim/opcodes.h and of the library, for each width of group. The build has clang
// turn this file into bitcode, in which each loop has become vector instructions. That bitcode is
// inlined into generated code, so an instruction has one definition for both tiers.
#include "sim/native/formulas.h"
#include "sim/vm/compute.h"
#include "sim/vm/shuffle.h"

// NOLINTNEXTLINE(bugprone-suspicious-include): its functions are static, and must be inlined.
#include "sim/vm/library.c"

#define PRAGMA(text) _Pragma(#text)
#define FORMULA_OF_WIDTH(width, name, Result, A, B, C, formula)                                    \
    void formula_##name##_##width(Result *restrict result, const A *in_a, const B *in_b,           \
                                  const C *in_c);                                                  \
    void formula_##name##_##width(Result *restrict result, const A *in_a, const B *in_b,           \
                                  const C *in_c) {                                                 \
        PRAGMA(clang loop vectorize_width(width) interleave(disable) unroll(disable))              \
        for (size_t lane = 0; lane < (width); lane++) {                                            \
            UNUSED A a = in_a[lane];                                                               \
            UNUSED B b = in_b[lane];                                                               \
            UNUSED C c = in_c[lane];                                                               \
            result[lane] = (formula);                                                              \
        }                                                                                          \
    }
#define FORMULA(...)                                                                               \
    FORMULA_OF_WIDTH(1, __VA_ARGS__)                                                               \
    FORMULA_OF_WIDTH(8, __VA_ARGS__)                                                               \
    FORMULA_OF_WIDTH(16, __VA_ARGS__)                                                              \
    FORMULA_OF_WIDTH(32, __VA_ARGS__)                                                              \
    FORMULA_OF_WIDTH(64, __VA_ARGS__)

// A float's NaN is left as the CPU made it. EXACT_NAN makes it the GPU's, where its bits matter.
ARITHMETIC_OPCODES(FORMULA)
FORMULA(EXACT_NAN, U32, F32, NO, NO, bits_of_float_result(a))

#define X(name, text) FORMULA(name, U64, U64, U64, U64, call_##name(a, b, c))
INLINED_FUNCTIONS(X)
#undef X

// For shuffles, which only whole warps have. PERMUTE gives lane n the a of lane b[n]. It works in
// pieces, each of which the CPU can permute with one instruction.
typedef uint32_t Piece __attribute__((ext_vector_type(16), aligned(4)));
enum { PIECE_LANES = sizeof(Piece) / sizeof(uint32_t) };
#define SHUFFLES(width)                                                                            \
    FORMULA_OF_WIDTH(width, SOURCE_LANE, U32, U32, U32, U32, source_lane(a, lane, b, c, width))    \
    void formula_PERMUTE_##width(Piece *restrict result, const Piece *a, const Piece *b, void *c); \
    void formula_PERMUTE_##width(Piece *restrict result, const Piece *a, const Piece *b,           \
                                 UNUSED void *c) {                                                 \
        PRAGMA(unroll)                                                                             \
        for (unsigned to = 0; to < (width) / PIECE_LANES; to++) {                                  \
            Piece chosen = 0;                                                                      \
            PRAGMA(unroll)                                                                         \
            for (unsigned from = 0; from < (width) / PIECE_LANES; from++)                          \
                chosen = b[to] / (uint32_t)PIECE_LANES == from                                     \
                             ? __builtin_shufflevector(a[from], b[to])                             \
                             : chosen;                                                             \
            result[to] = chosen;                                                                   \
        }                                                                                          \
    }
SHUFFLES(32)
SHUFFLES(64)

// Stores lane by lane, so that of two lanes with one address the higher wins.
#define SCATTER(bits)                                                                              \
    void scatter_##bits(uint8_t *bytes, uint8_t *definedness, const uint32_t *offsets,             \
                        const uint##bits##_t *values, LaneMask lanes);                             \
    __attribute__((noinline)) void scatter_##bits(uint8_t *bytes, uint8_t *definedness,            \
                                                  const uint32_t *offsets,                         \
                                                  const uint##bits##_t *values, LaneMask lanes) {  \
        FOR_EACH_LANE (lane, lanes) memcpy(bytes + offsets[lane], &values[lane], (bits) / 8);      \
        FOR_EACH_LANE (lane, definedness ? lanes : 0)                                              \
            memset(definedness + offsets[lane], DEFINED, (bits) / 8);                              \
    }
SCATTER(8)
SCATTER(16)
SCATTER(32)
SCATTER(64)
