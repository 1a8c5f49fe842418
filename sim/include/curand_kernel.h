// cuRAND's device API, for the XORWOW and Philox generators. The states have cuRAND's sizes.
#pragma once
#pragma clang system_header
#define CURAND_KERNEL_H_
#include "curand.h"
#include "warpstep/random.h"

// Normal numbers are made in pairs, and the second waits here for the next call of its kind.
#define WARPSTEP_SPARE_NORMALS                                                                     \
    int spare_kind, spare_kind_double;                                                             \
    float spare;                                                                                   \
    double spare_double

typedef struct curandStateXORWOW {
    __warpstep_xorwow xorwow;
    WARPSTEP_SPARE_NORMALS;
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct __attribute__((aligned(16))) curandStatePhilox4_32_10 {
    unsigned long long position, subsequence;
    __warpstep_four numbers;
    unsigned seed_low, seed_high, used; // `used` of the four numbers
    WARPSTEP_SPARE_NORMALS;
} curandStatePhilox4_32_10_t;

#ifdef __CUDACC__
namespace __warpstep {

using Xorwow = curandStateXORWOW_t;
using Philox = curandStatePhilox4_32_10_t;

WARPSTEP_DEVICE __warpstep_xorwow leap(__warpstep_xorwow state, unsigned long long subsequences,
                                       unsigned long long steps) {
    if (!(subsequences | steps)) return state;
    __warpstep_jump jump = {__warpstep_xorwow_jump(subsequences, steps, 0),
                            __warpstep_xorwow_jump(subsequences, steps, 1),
                            __warpstep_xorwow_jump(subsequences, steps, 2)};
    return __warpstep_xorwow_leap(state, jump, (unsigned)steps);
}

WARPSTEP_DEVICE void advance(Philox *state, unsigned long long fours) {
    state->position += fours;
    state->subsequence += state->position < fours;
    state->numbers = __warpstep_philox((unsigned long long)state->seed_high << 32 | state->seed_low,
                                       state->subsequence, state->position);
}

// The Box-Muller transform.
WARPSTEP_DEVICE float2 normal_pair(unsigned first, unsigned second) {
    const float unit = 0x1p-32f * 6.2831855f;
    float radius = sqrtf(-2 * logf(__warpstep_uniform(first)));
    float angle = fmaf((float)second, unit, unit / 2);
    return {sinf(angle) * radius, cosf(angle) * radius};
}

WARPSTEP_DEVICE double2 normal_pair(uint4 bits) {
    double radius = sqrt(-2 * log(__warpstep_uniform_double(bits.x, bits.y)));
    double half_turns = 2 * __warpstep_uniform_double(bits.z, bits.w);
    return {sinpi(half_turns) * radius, cospi(half_turns) * radius};
}

WARPSTEP_DEVICE float log_normal(float normal, float mean, float deviation) {
    return expf(fmaf(deviation, normal, mean));
}

WARPSTEP_DEVICE double log_normal(double normal, double mean, double deviation) {
    return exp(fma(deviation, normal, mean));
}

} // namespace __warpstep

// ---- Setting up, skipping ahead, and bits ----

WARPSTEP_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                 unsigned long long offset, __warpstep::Xorwow *state) {
    *state = {__warpstep::leap(__warpstep_xorwow_seed(seed), subsequence, offset), 0, 0, 0, 0};
}

WARPSTEP_DEVICE void skipahead(unsigned long long count, __warpstep::Xorwow *state) {
    state->xorwow = __warpstep::leap(state->xorwow, 0, count);
}

WARPSTEP_DEVICE void skipahead_sequence(unsigned long long count, __warpstep::Xorwow *state) {
    state->xorwow = __warpstep::leap(state->xorwow, count, 0);
}

WARPSTEP_DEVICE unsigned curand(__warpstep::Xorwow *state) {
    return __warpstep_xorwow_next(&state->xorwow);
}

WARPSTEP_DEVICE void skipahead(unsigned long long count, __warpstep::Philox *state) {
    unsigned used = state->used + (unsigned)(count % 4);
    state->used = used % 4;
    __warpstep::advance(state, count / 4 + used / 4);
}

WARPSTEP_DEVICE void skipahead_sequence(unsigned long long count, __warpstep::Philox *state) {
    state->subsequence += count;
    __warpstep::advance(state, 0);
}

WARPSTEP_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                 unsigned long long offset, __warpstep::Philox *state) {
    *state = {0, subsequence, {0, 0, 0, 0}, (unsigned)seed, (unsigned)(seed >> 32), 0, 0, 0, 0, 0};
    skipahead(offset, state);
}

WARPSTEP_DEVICE unsigned curand(__warpstep::Philox *state) {
    using __warpstep::select;
    unsigned used = state->used;
    __warpstep_four numbers = state->numbers;
    state->used = (used + 1) % 4;
    if (used == 3) __warpstep::advance(state, 1);
    return select(used < 2, select(used == 0, numbers.x, numbers.y),
                  select(used == 2, numbers.z, numbers.w));
}

namespace __warpstep {
template <class State> WARPSTEP_DEVICE uint4 next_four(State *state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}
} // namespace __warpstep

WARPSTEP_DEVICE uint4 curand4(__warpstep::Philox *state) { return __warpstep::next_four(state); }

// ---- Distributions ----

WARPSTEP_DEVICE double curand_uniform_double(__warpstep::Xorwow *state) {
    unsigned first = curand(state);
    return __warpstep_uniform_double(first, curand(state));
}

// This one has only 32 random bits.
WARPSTEP_DEVICE double curand_uniform_double(__warpstep::Philox *state) {
    return (curand(state) + 1.0) * 0x1p-32;
}

#define WARPSTEP_ONE_OF_TWO(T, suffix, kind, make_pair)                                            \
    if (state->spare_kind##suffix == kind) {                                                       \
        state->spare_kind##suffix = 0;                                                             \
        return state->spare##suffix;                                                               \
    }                                                                                              \
    T##2 pair = make_pair;                                                                         \
    state->spare_kind##suffix = kind, state->spare##suffix = pair.y;                               \
    return pair.x
#define WARPSTEP_NORMALS(State, T, suffix)                                                         \
    WARPSTEP_DEVICE T##2 curand_log_normal2##suffix(State *state, T mean, T deviation) {           \
        T##2 pair = curand_normal2##suffix(state);                                                 \
        return {__warpstep::log_normal(pair.x, mean, deviation),                                   \
                __warpstep::log_normal(pair.y, mean, deviation)};                                  \
    }                                                                                              \
    WARPSTEP_DEVICE T curand_normal##suffix(State *state) {                                        \
        WARPSTEP_ONE_OF_TWO(T, suffix, 1, curand_normal2##suffix(state));                          \
    }                                                                                              \
    WARPSTEP_DEVICE T curand_log_normal##suffix(State *state, T mean, T deviation) {               \
        WARPSTEP_ONE_OF_TWO(T, suffix, 2, curand_log_normal2##suffix(state, mean, deviation));     \
    }
#define WARPSTEP_DISTRIBUTIONS(State)                                                              \
    WARPSTEP_DEVICE float curand_uniform(State *state) {                                           \
        return __warpstep_uniform(curand(state));                                                  \
    }                                                                                              \
    WARPSTEP_DEVICE float2 curand_normal2(State *state) {                                          \
        unsigned first = curand(state);                                                            \
        return __warpstep::normal_pair(first, curand(state));                                      \
    }                                                                                              \
    WARPSTEP_DEVICE double2 curand_normal2_double(State *state) {                                  \
        return __warpstep::normal_pair(__warpstep::next_four(state));                              \
    }                                                                                              \
    WARPSTEP_NORMALS(State, float, )                                                               \
    WARPSTEP_NORMALS(State, double, _double)
WARPSTEP_DISTRIBUTIONS(__warpstep::Xorwow)
WARPSTEP_DISTRIBUTIONS(__warpstep::Philox)

WARPSTEP_DEVICE float4 curand_uniform4(__warpstep::Philox *state) {
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
            curand_uniform(state)};
}

WARPSTEP_DEVICE double2 curand_uniform2_double(__warpstep::Philox *state) {
    uint4 bits = curand4(state);
    return {__warpstep_uniform_double(bits.x, bits.y), __warpstep_uniform_double(bits.z, bits.w)};
}

#define WARPSTEP_TWO_PAIRS(T, name, ...)                                                           \
    T##2 first = name(__VA_ARGS__), second = name(__VA_ARGS__);                                    \
    return { first.x, first.y, second.x, second.y }

WARPSTEP_DEVICE double4 curand_uniform4_double(__warpstep::Philox *state) {
    WARPSTEP_TWO_PAIRS(double, curand_uniform2_double, state);
}

WARPSTEP_DEVICE float4 curand_normal4(__warpstep::Philox *state) {
    WARPSTEP_TWO_PAIRS(float, curand_normal2, state);
}

WARPSTEP_DEVICE double4 curand_normal4_double(__warpstep::Philox *state) {
    WARPSTEP_TWO_PAIRS(double, curand_normal2_double, state);
}

WARPSTEP_DEVICE float4 curand_log_normal4(__warpstep::Philox *state, float mean, float deviation) {
    WARPSTEP_TWO_PAIRS(float, curand_log_normal2, state, mean, deviation);
}

WARPSTEP_DEVICE double4 curand_log_normal4_double(__warpstep::Philox *state, double mean,
                                                  double deviation) {
    WARPSTEP_TWO_PAIRS(double, curand_log_normal2_double, state, mean, deviation);
}
#endif
