// Shuffles, votes, matches and reductions among the lanes of a warp.
#pragma once
#include "bits.h"
#include "builtins.h"

namespace __warpstep {

// One bit for each lane: 32 or 64 bits.
using lanes = unsigned_of<WARPSTEP_WARP_SIZE / 8>::type;

// The mask argument of a _sync function. With 64 lanes, a mask of a 32-bit type is copied into
// both halves, as MXMACA does, so that 0xffffffff still means every lane.
struct mask {
    unsigned long long bits;
    template <class T> WARPSTEP_DEVICE mask(T given) {
        if constexpr (WARPSTEP_WARP_SIZE == 64 && sizeof(T) <= 4)
            bits = (unsigned)given * 0x100000001ull;
        else
            bits = (lanes)given;
    }
};

WARPSTEP_DEVICE unsigned lane() { return __warpstep_special(WARPSTEP_LANE); }

template <int collective> WARPSTEP_DEVICE lanes meet(mask members, unsigned long long value) {
    return (lanes)__warpstep_collective(collective, members.bits, value, 0, 0);
}

template <int collective, class T>
WARPSTEP_DEVICE T shuffle(mask members, T value, int selector, int width) {
    return from_bits<T>(
        __warpstep_collective(collective, members.bits, to_bits(value), selector, width));
}

template <int collective, class T> WARPSTEP_DEVICE T shuffle(T value, int selector, int width) {
    return from_bits<T>(__warpstep_collective_active(collective, to_bits(value), selector, width));
}

} // namespace __warpstep

WARPSTEP_DEVICE void __syncwarp(__warpstep::mask mask = ~0ull) {
    __warpstep::meet<WARPSTEP_SYNC_WARP>(mask, 0);
}
WARPSTEP_DEVICE __warpstep::lanes __activemask() {
    return (__warpstep::lanes)__warpstep_collective_active(WARPSTEP_ACTIVE_MASK, 0, 0, 0);
}

WARPSTEP_DEVICE __warpstep::lanes __ballot_sync(__warpstep::mask mask, int predicate) {
    return __warpstep::meet<WARPSTEP_BALLOT>(mask, predicate != 0);
}
WARPSTEP_DEVICE int __any_sync(__warpstep::mask mask, int predicate) {
    return __ballot_sync(mask, predicate) != 0;
}
WARPSTEP_DEVICE int __all_sync(__warpstep::mask mask, int predicate) {
    return __ballot_sync(mask, predicate == 0) == 0;
}
WARPSTEP_DEVICE int __uni_sync(__warpstep::mask mask, int predicate) {
    return __warpstep::meet<WARPSTEP_MATCH_ALL>(mask, predicate != 0) != 0;
}

// Without a mask, as in HIP and early CUDA: among the lanes that get here together.
WARPSTEP_DEVICE unsigned long long __ballot(int predicate) {
    return __warpstep_collective_active(WARPSTEP_BALLOT, predicate != 0, 0, 0);
}
WARPSTEP_DEVICE int __any(int predicate) { return __ballot(predicate) != 0; }
WARPSTEP_DEVICE int __all(int predicate) { return __ballot(predicate == 0) == 0; }

#define WARPSTEP_SHUFFLE(T, name, collective)                                                      \
    WARPSTEP_DEVICE T name##_sync(__warpstep::mask mask, T value, int selector,                    \
                                  int width = WARPSTEP_WARP_SIZE) {                                \
        return __warpstep::shuffle<collective>(mask, value, selector, width);                      \
    }                                                                                              \
    WARPSTEP_DEVICE T name(T value, int selector, int width = WARPSTEP_WARP_SIZE) {                \
        return __warpstep::shuffle<collective>(value, selector, width);                            \
    }

#define WARPSTEP_SHUFFLES(T)                                                                       \
    WARPSTEP_SHUFFLE(T, __shfl, WARPSTEP_SHUFFLE_INDEX)                                            \
    WARPSTEP_SHUFFLE(T, __shfl_up, WARPSTEP_SHUFFLE_UP)                                            \
    WARPSTEP_SHUFFLE(T, __shfl_down, WARPSTEP_SHUFFLE_DOWN)                                        \
    WARPSTEP_SHUFFLE(T, __shfl_xor, WARPSTEP_SHUFFLE_XOR)

#define WARPSTEP_SHUFFLES_AND_MATCHES(T)                                                           \
    WARPSTEP_SHUFFLES(T)                                                                           \
    WARPSTEP_DEVICE __warpstep::lanes __match_any_sync(__warpstep::mask mask, T value) {           \
        return __warpstep::meet<WARPSTEP_MATCH_ANY>(mask, __warpstep::to_bits(value));             \
    }                                                                                              \
    WARPSTEP_DEVICE __warpstep::lanes __match_all_sync(__warpstep::mask mask, T value, int *all) { \
        auto matched = __warpstep::meet<WARPSTEP_MATCH_ALL>(mask, __warpstep::to_bits(value));     \
        *all = matched != 0;                                                                       \
        return matched;                                                                            \
    }

WARPSTEP_SHUFFLES_AND_MATCHES(int)
WARPSTEP_SHUFFLES_AND_MATCHES(unsigned)
WARPSTEP_SHUFFLES_AND_MATCHES(long)
WARPSTEP_SHUFFLES_AND_MATCHES(unsigned long)
WARPSTEP_SHUFFLES_AND_MATCHES(long long)
WARPSTEP_SHUFFLES_AND_MATCHES(unsigned long long)
WARPSTEP_SHUFFLES_AND_MATCHES(float)
WARPSTEP_SHUFFLES_AND_MATCHES(double)

#define WARPSTEP_REDUCTION(T, name, collective)                                                    \
    WARPSTEP_DEVICE T __reduce_##name##_sync(__warpstep::mask mask, T value) {                     \
        return (T)__warpstep::meet<collective>(mask, (unsigned)value);                             \
    }

WARPSTEP_REDUCTION(int, add, WARPSTEP_REDUCE_ADD)
WARPSTEP_REDUCTION(int, min, WARPSTEP_REDUCE_MIN_SIGNED)
WARPSTEP_REDUCTION(int, max, WARPSTEP_REDUCE_MAX_SIGNED)
WARPSTEP_REDUCTION(unsigned, add, WARPSTEP_REDUCE_ADD)
WARPSTEP_REDUCTION(unsigned, min, WARPSTEP_REDUCE_MIN_UNSIGNED)
WARPSTEP_REDUCTION(unsigned, max, WARPSTEP_REDUCE_MAX_UNSIGNED)
WARPSTEP_REDUCTION(unsigned, and, WARPSTEP_REDUCE_AND)
WARPSTEP_REDUCTION(unsigned, or, WARPSTEP_REDUCE_OR)
WARPSTEP_REDUCTION(unsigned, xor, WARPSTEP_REDUCE_XOR)
