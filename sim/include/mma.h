// wmma: a warp multiplies small matrices on its tensor core. Which lane holds which cell is as on
// an H100: see sim/vm/fragment.h.
#pragma once
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "warpstep/matrices.h"

#include <utility>

struct __warpstep_fragment {
    unsigned words[WARPSTEP_FRAGMENT_WORDS];
};

#define WARPSTEP_WORDS                                                                             \
    unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned
// Each waits for the whole warp. `constant_matrices` holds the bytes of a WarpstepMatrices.
WARPSTEP_BUILTIN __warpstep_fragment __warpstep_mma(long long constant_matrices, WARPSTEP_WORDS,
                                                    WARPSTEP_WORDS, WARPSTEP_WORDS);
WARPSTEP_BUILTIN __warpstep_fragment __warpstep_load_matrix(long long constant_matrices,
                                                            const void *cells, unsigned stride);
WARPSTEP_BUILTIN void __warpstep_store_matrix(long long constant_matrices, void *cells,
                                              unsigned stride, WARPSTEP_WORDS);
#undef WARPSTEP_WORDS

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

// For each type of cell: how it is stored, and the k and the accumulator that go with it.
template <class T> struct __cell;
#define WARPSTEP_CELL(T, Stored, name, depth, Sum)                                                 \
    template <> struct __cell<T> {                                                                 \
        using stored = Stored;                                                                     \
        using sum = Sum;                                                                           \
        static constexpr int type = WARPSTEP_##name, k = depth;                                    \
    }
WARPSTEP_CELL(__half, __half, F16, 16, float);
WARPSTEP_CELL(__nv_bfloat16, __nv_bfloat16, BF16, 16, float);
WARPSTEP_CELL(precision::tf32, float, TF32, 8, float);
WARPSTEP_CELL(double, double, F64, 4, double);
WARPSTEP_CELL(signed char, signed char, S8, 16, int);
WARPSTEP_CELL(unsigned char, unsigned char, U8, 16, int);
WARPSTEP_CELL(float, float, F32, 0, void);
WARPSTEP_CELL(int, int, S32, 0, void);
#undef WARPSTEP_CELL

template <class Use, int m, int n, int k, class T, class Layout = void> struct fragment {
    static constexpr int __operand = __is_same(Use, matrix_a)   ? WARPSTEP_A
                                     : __is_same(Use, matrix_b) ? WARPSTEP_B
                                                                : WARPSTEP_C;
    static constexpr bool __is_sum = __operand == WARPSTEP_C;
    static_assert((k == 16 && m * n == 256 && m >= 8 && n >= 8) || (k == 8 && m == 16 && n == 16) ||
                      (k == 4 && m == 8 && n == 8),
                  "a fragment's m, n, k are 16, 16, 16 or 32, 8, 16 or 8, 32, 16; for tf32 they "
                  "are 16, 16, 8 and for double 8, 8, 4");
    static_assert(__is_sum || __cell<T>::k == k,
                  "matrix_a and matrix_b hold half, __nv_bfloat16 or chars with k = 16, "
                  "precision::tf32 with k = 8, or double with k = 4");
    static_assert(__is_sum == __is_same(Layout, void),
                  "matrix_a and matrix_b need row_major or col_major; an accumulator has neither");

    using element_type = T;
    using storage_element_type = typename __cell<T>::stored;
    static constexpr int __cells = (__operand == WARPSTEP_A ? m * k
                                    : __is_sum              ? m * n
                                                            : k * n) /
                                   32;
    // Older GPUs needed 16 halves in each lane. An H100 fills the spare ones with copies.
    enum { num_elements = !__is_sum && __is_same(T, __half) ? 16 : __cells };
    enum { num_storage_elements = num_elements };
    alignas(4) alignas(storage_element_type) storage_element_type x[num_elements];

    static constexpr int __words = __cells * sizeof(storage_element_type) / 4;
    template <int i> WARPSTEP_DEVICE unsigned __word() const {
        if constexpr (i < __words) return ((const unsigned *)x)[i];
        return 0;
    }
    template <int... i>
    WARPSTEP_DEVICE void __take(__warpstep_fragment given, std::integer_sequence<int, i...>) {
        ((((unsigned *)x)[i] = given.words[i % __words]), ...);
    }
    WARPSTEP_DEVICE void __take(__warpstep_fragment given) {
        __take(given, std::make_integer_sequence<int, sizeof x / 4>());
    }
    template <int... i>
    WARPSTEP_DEVICE void __fill(storage_element_type value, std::integer_sequence<int, i...>) {
        ((x[i] = value), ...);
    }
    template <bool by_columns>
    static constexpr long long __in_memory = __builtin_bit_cast(
        long long, (WarpstepMatrices{m,
                                     n,
                                     k,
                                     {__cell<T>::type, __cell<T>::type, __cell<T>::type},
                                     __operand | by_columns *WARPSTEP_BY_COLUMNS}));
};

#define WARPSTEP_WORDS_OF(f)                                                                       \
    f.template __word<0>(), f.template __word<1>(), f.template __word<2>(),                        \
        f.template __word<3>(), f.template __word<4>(), f.template __word<5>(),                    \
        f.template __word<6>(), f.template __word<7>()

template <class Use, int m, int n, int k, class T, class Layout>
WARPSTEP_DEVICE void fill_fragment(fragment<Use, m, n, k, T, Layout> &f,
                                   typename __cell<T>::stored value) {
    f.__fill(value,
             std::make_integer_sequence<int, fragment<Use, m, n, k, T, Layout>::num_elements>());
}

// `stride` counts the elements from one row to the next, or from one column to the next.
template <class Use, int m, int n, int k, class T, class Layout>
WARPSTEP_DEVICE void load_matrix_sync(fragment<Use, m, n, k, T, Layout> &f,
                                      const typename __cell<T>::stored *cells, unsigned stride) {
    using Fragment = fragment<Use, m, n, k, T, Layout>;
    static_assert(!Fragment::__is_sum,
                  "loading an accumulator needs mem_row_major or mem_col_major");
    f.__take(__warpstep_load_matrix(Fragment::template __in_memory<(__is_same(Layout, col_major))>,
                                    cells, stride));
}

template <int m, int n, int k, class T>
WARPSTEP_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, T> &f,
                                      const __warpstep::same<T> *cells, unsigned stride,
                                      layout_t layout) {
    using Fragment = fragment<accumulator, m, n, k, T>;
    if (layout == mem_row_major)
        f.__take(__warpstep_load_matrix(Fragment::template __in_memory<false>, cells, stride));
    else
        f.__take(__warpstep_load_matrix(Fragment::template __in_memory<true>, cells, stride));
}

template <int m, int n, int k, class T>
WARPSTEP_DEVICE void store_matrix_sync(__warpstep::same<T> *cells,
                                       const fragment<accumulator, m, n, k, T> &f, unsigned stride,
                                       layout_t layout) {
    using Fragment = fragment<accumulator, m, n, k, T>;
    if (layout == mem_row_major)
        __warpstep_store_matrix(Fragment::template __in_memory<false>, cells, stride,
                                WARPSTEP_WORDS_OF(f));
    else
        __warpstep_store_matrix(Fragment::template __in_memory<true>, cells, stride,
                                WARPSTEP_WORDS_OF(f));
}

// d = a b + c. `saturates` matters to integers only.
template <int m, int n, int k, class T, class LayoutA, class LayoutB, class C, class D>
WARPSTEP_DEVICE void mma_sync(fragment<accumulator, m, n, k, D> &d,
                              const fragment<matrix_a, m, n, k, T, LayoutA> &a,
                              const fragment<matrix_b, m, n, k, T, LayoutB> &b,
                              const fragment<accumulator, m, n, k, C> &c, bool saturates = false) {
    using Sum = typename __cell<T>::sum;
    static_assert((__is_same(C, Sum) || (__is_same(C, T) && __is_same(T, __half))) &&
                      (__is_same(D, Sum) || (__is_same(D, T) && __is_same(T, __half))),
                  "the accumulator's type does not go with that of the other two matrices");
    constexpr WarpstepMatrices plain = {
        m, n, k, {__cell<T>::type, __cell<T>::type, __cell<C>::type, __cell<D>::type}, 0};
    constexpr long long wrapping = __builtin_bit_cast(long long, plain);
    constexpr long long saturating = wrapping | (long long)WARPSTEP_SATURATES << 56;
    if (__is_same(D, int) && saturates)
        d.__take(__warpstep_mma(saturating, WARPSTEP_WORDS_OF(a), WARPSTEP_WORDS_OF(b),
                                WARPSTEP_WORDS_OF(c)));
    else
        d.__take(__warpstep_mma(wrapping, WARPSTEP_WORDS_OF(a), WARPSTEP_WORDS_OF(b),
                                WARPSTEP_WORDS_OF(c)));
}
#undef WARPSTEP_WORDS_OF

WARPSTEP_DEVICE float __float_to_tf32(float value) {
    unsigned bits;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
    return __builtin_bit_cast(float, bits);
}

} // namespace wmma
} // namespace nvcuda
