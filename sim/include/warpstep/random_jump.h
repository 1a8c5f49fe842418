// How XORWOW skips ahead. A jump of n steps is the polynomial x^n, with single bits as its
// coefficients, modulo the characteristic polynomial of one step (Haramoto and others, "Efficient
// jump ahead for F2-linear random number generators", 2008). A subsequence is 2^67 steps long.
#ifndef WARPSTEP_RANDOM_JUMP_H
#define WARPSTEP_RANDOM_JUMP_H

#include "random.h"

static inline __warpstep_jump jump_sum_if(__warpstep_jump a, __warpstep_jump b,
                                          unsigned long long bit) {
    return (__warpstep_jump){a.low ^ (b.low & -bit), a.middle ^ (b.middle & -bit),
                             a.high ^ (b.high & -bit)};
}

// One jump after the other.
static inline __warpstep_jump jump_product(__warpstep_jump a, __warpstep_jump b) {
    const __warpstep_jump modulus = {0x0861003000060001, 0x0f3c003500062121, 0x100000f0e};
    __warpstep_jump product = {0, 0, 0};
    while (b.low | b.middle | b.high) {
        product = jump_sum_if(product, a, b.low & 1);
        b = (__warpstep_jump){b.low >> 1 | b.middle << 63, b.middle >> 1 | b.high << 63,
                              b.high >> 1};
        a = (__warpstep_jump){a.low << 1, a.middle << 1 | a.low >> 63,
                              a.high << 1 | a.middle >> 63};
        a = jump_sum_if(a, modulus, a.high >> 32);
    }
    return product;
}

static inline __warpstep_jump jump_further(__warpstep_jump jump, __warpstep_jump stride,
                                           unsigned long long times) {
    for (; times; times >>= 1) {
        if (times & 1) jump = jump_product(stride, jump);
        if (times > 1) stride = jump_product(stride, stride);
    }
    return jump;
}

// Neighbouring threads nearly always ask for neighbouring subsequences or offsets, so each jump
// starts from the last one where it can.
static inline __warpstep_jump xorwow_jump(unsigned long long subsequence,
                                          unsigned long long offset) {
    const __warpstep_jump step = {2, 0, 0};
    const __warpstep_jump next_subsequence = {0x77bbc24826294934, 0x930052d41a87dad0, 0x947e6dd2};
    static _Thread_local struct {
        unsigned long long subsequence, offset;
        __warpstep_jump jump;
    } last = {0, 0, {1, 0, 0}};
    if (subsequence < last.subsequence || offset < last.offset) {
        last.subsequence = last.offset = 0;
        last.jump = (__warpstep_jump){1, 0, 0};
    }
    last.jump = jump_further(last.jump, next_subsequence, subsequence - last.subsequence);
    last.jump = jump_further(last.jump, step, offset - last.offset);
    last.subsequence = subsequence, last.offset = offset;
    return last.jump;
}

static inline unsigned long long jump_word(__warpstep_jump jump, int word) {
    return word == 0 ? jump.low : word == 1 ? jump.middle : jump.high;
}

#endif
