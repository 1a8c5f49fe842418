// sinf and its like are defined as the double function, rounded to float. The C library's vector
// functions are several times faster, but a few units of a double's last place away. That changes
// the float only if the double lies next to a midpoint between two floats. Those rare lanes are
// left to the plain function, so the results are the same on every CPU.
#include "sim/vm/library.h"

#if defined(__x86_64__) && defined(__GLIBC__)

#include <dlfcn.h>
#include <immintrin.h>
#include <pthread.h>

typedef __m256d VectorFunction(__m256d a, __m256d b);
enum { VECTOR_LANES = 4, MOST_FUNCTIONS = 1024 };

static VectorFunction *vector_functions[MOST_FUNCTIONS]; // by the library's index

static void add_function(void *library, const char *ours, const char *symbol) {
    int index = library_find(ours);
    if (index >= 0 && index < MOST_FUNCTIONS)
        *(void **)&vector_functions[index] = dlsym(library, symbol);
}

static void find_vector_functions(void) {
    void *library = __builtin_cpu_supports("avx2") ? dlopen("libmvec.so.1", RTLD_NOW) : NULL;
    if (!library) return;
    // clang-format off
#define ONE(name) add_function(library, #name "f", "_ZGVdN4v_" #name);
#define FAST_TOO(name) ONE(name) add_function(library, "__" #name "f", "_ZGVdN4v_" #name);
#define TWO(name) add_function(library, #name "f", "_ZGVdN4vv_" #name);
    FAST_TOO(sin) FAST_TOO(cos) FAST_TOO(tan) FAST_TOO(tanh)
    FAST_TOO(exp) FAST_TOO(log) FAST_TOO(log2) FAST_TOO(log10)
    ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(exp2) ONE(expm1) ONE(log1p)
    ONE(cbrt) ONE(erf) ONE(erfc) TWO(pow) TWO(atan2) TWO(hypot)
    // clang-format on
}

#define WITH_AVX2 __attribute__((target("avx2")))

// Lanes that are masked off get 1, for which every function is quick.
WITH_AVX2 static __m256d widened(const uint32_t *row, __m128i selected) {
    __m128 given = _mm_loadu_ps((const float *)row);
    return _mm256_cvtps_pd(_mm_blendv_ps(_mm_set1_ps(1), given, _mm_castsi128_ps(selected)));
}

WITH_AVX2 static LaneMask call_in_fours(VectorFunction *function, uint32_t *result,
                                        const uint32_t *a, const uint32_t *b, LaneMask lanes) {
    const __m128i bits = _mm_setr_epi32(1, 2, 4, 8);
    const double doubt = 0x1p-47; // 32 or more units of the last place
    LaneMask left = lanes;
    for (unsigned first = 0; first < MAX_LANES && lanes >> first; first += VECTOR_LANES) {
        __m128i selected =
            _mm_cmpeq_epi32(_mm_and_si128(_mm_set1_epi32((int)(lanes >> first)), bits), bits);
        __m256d value = function(widened(a + first, selected), widened(b + first, selected));
        __m128 low = _mm256_cvtpd_ps(_mm256_mul_pd(value, _mm256_set1_pd(1 - doubt)));
        __m128 high = _mm256_cvtpd_ps(_mm256_mul_pd(value, _mm256_set1_pd(1 + doubt)));
        __m128 is_sure = _mm_and_ps(_mm_cmpeq_ps(low, high), _mm_castsi128_ps(selected));
        float *cells = (float *)result + first;
        _mm_storeu_ps(cells, _mm_blendv_ps(_mm_loadu_ps(cells), low, is_sure));
        left &= ~((LaneMask)_mm_movemask_ps(is_sure) << first);
    }
    return left;
}

LaneMask library_call_vectors(int index, uint32_t *result, const uint32_t *a, const uint32_t *b,
                              LaneMask lanes) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!(lanes & (lanes - 1))) return lanes;
    pthread_once(&once, find_vector_functions);
    VectorFunction *function = index < MOST_FUNCTIONS ? vector_functions[index] : NULL;
    return function ? call_in_fours(function, result, a, b, lanes) : lanes;
}

#else

LaneMask library_call_vectors(int index, uint32_t *result, const uint32_t *a, const uint32_t *b,
                              LaneMask lanes) {
    (void)index, (void)result, (void)a, (void)b;
    return lanes;
}

#endif
