// cuRAND's two generators: Marsaglia's XORWOW ("Xorshift RNGs", 2003) and Philox 4x32-10 (Salmon
// and others, "Parallel random numbers: as easy as 1, 2, 3", 2011). It is plain C, because kernels,
// the host's generators and the machine all need it.
#ifndef WARPSTEP_RANDOM_H
#define WARPSTEP_RANDOM_H

#ifdef WARPSTEP_BOTH
#define WARPSTEP_RANDOM static WARPSTEP_BOTH
#else
#define WARPSTEP_RANDOM static inline
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): these names must not clash with a user's.

// Each number is the newest word of a shift register, plus a counter.
typedef struct {
    unsigned counter, a, b, c, d, e;
} __warpstep_xorwow;

enum { WARPSTEP_XORWOW_BITS = 160, WARPSTEP_XORWOW_STEP = 362437 };

WARPSTEP_RANDOM __warpstep_xorwow __warpstep_xorwow_seed(unsigned long long seed) {
    unsigned low = ((unsigned)seed ^ 0xaad26b49U) * 1099087573U;
    unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefddU) * 2591861531U;
    __warpstep_xorwow state = {6615241 + high + low, 123456789 + low, 362436069 ^ low,
                               521288629 + high,     88675123 ^ high, 5783321 + low};
    return state;
}

WARPSTEP_RANDOM unsigned __warpstep_xorwow_next(__warpstep_xorwow *state) {
    unsigned oldest = state->a ^ state->a >> 2, newest = state->e;
    state->a = state->b, state->b = state->c, state->c = state->d, state->d = newest;
    state->e = newest ^ newest << 4 ^ oldest ^ oldest << 1;
    state->counter += WARPSTEP_XORWOW_STEP;
    return state->e + state->counter;
}

// A step of the register is linear over single bits. So any number of steps equals a sum of the
// next 160 states, and the bits of a jump say which of them. See random_jump.h.
typedef struct {
    unsigned long long low, middle, high;
} __warpstep_jump;

// `steps` is the jump's length. Only its low bits move the counter.
WARPSTEP_RANDOM __warpstep_xorwow __warpstep_xorwow_leap(__warpstep_xorwow state,
                                                         __warpstep_jump jump, unsigned steps) {
    __warpstep_xorwow sum = {state.counter + steps * WARPSTEP_XORWOW_STEP, 0, 0, 0, 0, 0};
    for (int word = 0; word < WARPSTEP_XORWOW_BITS / 32; word++) {
        unsigned bits = (unsigned)jump.low;
        for (int i = 0; i < 32; i++, bits >>= 1) {
            unsigned mask = -(bits & 1);
            sum.a ^= state.a & mask, sum.b ^= state.b & mask, sum.c ^= state.c & mask;
            sum.d ^= state.d & mask, sum.e ^= state.e & mask;
            __warpstep_xorwow_next(&state);
        }
        jump.low = jump.low >> 32 | jump.middle << 32;
        jump.middle = jump.middle >> 32 | jump.high << 32;
    }
    return sum;
}

typedef struct {
    unsigned x, y, z, w;
} __warpstep_four;

// Philox has no state to speak of: it scrambles a position into four numbers.
WARPSTEP_RANDOM __warpstep_four __warpstep_philox(unsigned long long seed,
                                                  unsigned long long subsequence,
                                                  unsigned long long position) {
    __warpstep_four words = {(unsigned)position, (unsigned)(position >> 32), (unsigned)subsequence,
                             (unsigned)(subsequence >> 32)};
    unsigned low_key = (unsigned)seed, high_key = (unsigned)(seed >> 32);
    for (int round = 0; round < 10; round++, low_key += 0x9e3779b9U, high_key += 0xbb67ae85U) {
        unsigned long long first = 0xd2511f53ULL * words.x, second = 0xcd9e8d57ULL * words.z;
        words.x = (unsigned)(second >> 32) ^ words.y ^ low_key;
        words.y = (unsigned)second;
        words.z = (unsigned)(first >> 32) ^ words.w ^ high_key;
        words.w = (unsigned)first;
    }
    return words;
}

// Both lie in (0, 1], so that they have a logarithm.
WARPSTEP_RANDOM float __warpstep_uniform(unsigned bits) {
    return (float)bits * 0x1p-32F + 0x1p-33F;
}

WARPSTEP_RANDOM double __warpstep_uniform_double(unsigned first, unsigned second) {
    return (double)(first ^ (unsigned long long)second << 21) * 0x1p-53 + 0x1p-54;
}

// NOLINTEND(bugprone-reserved-identifier)

#endif
