// Where a thread stands in its launch, and how it waits for others.
#pragma once
#include "builtins.h"
#include "vector_types.h"

namespace __warpstep {

// Looks like a uint3, but reading a component asks the machine.
template <int first> struct coordinates {
    __declspec(property(get = get_x)) unsigned x;
    __declspec(property(get = get_y)) unsigned y;
    __declspec(property(get = get_z)) unsigned z;
    enum { SECOND = first + 1, THIRD = first + 2 };
    static WARPSTEP_DEVICE unsigned get_x() { return __warpstep_special(first); }
    static WARPSTEP_DEVICE unsigned get_y() { return __warpstep_special(SECOND); }
    static WARPSTEP_DEVICE unsigned get_z() { return __warpstep_special(THIRD); }
    WARPSTEP_DEVICE operator uint3() const { return {get_x(), get_y(), get_z()}; }
    WARPSTEP_DEVICE operator dim3() const { return {get_x(), get_y(), get_z()}; }
};

} // namespace __warpstep

#define WARPSTEP_COORDINATES(name, first)                                                          \
    __attribute__((nodebug)) constexpr __warpstep::coordinates<first> name {}
WARPSTEP_COORDINATES(threadIdx, WARPSTEP_THREAD_X);
WARPSTEP_COORDINATES(blockIdx, WARPSTEP_BLOCK_X);
WARPSTEP_COORDINATES(blockDim, WARPSTEP_BLOCK_SIZE_X);
WARPSTEP_COORDINATES(gridDim, WARPSTEP_GRID_SIZE_X);
__attribute__((nodebug)) constexpr int warpSize = WARPSTEP_WARP_SIZE;

// __syncthreads itself is built into clang.
WARPSTEP_DEVICE int __syncthreads_count(int predicate) {
    return __warpstep_barrier_count(predicate);
}
WARPSTEP_DEVICE int __syncthreads_and(int predicate) {
    return __warpstep_barrier_count(predicate == 0) == 0;
}
WARPSTEP_DEVICE int __syncthreads_or(int predicate) {
    return __warpstep_barrier_count(predicate) != 0;
}

WARPSTEP_DEVICE void __threadfence_block() {
    __warpstep_fence(WARPSTEP_ORDERING(WARPSTEP_SEQUENTIAL, WARPSTEP_SCOPE_BLOCK));
}
WARPSTEP_DEVICE void __threadfence() {
    __warpstep_fence(WARPSTEP_ORDERING(WARPSTEP_SEQUENTIAL, WARPSTEP_SCOPE_DEVICE));
}
WARPSTEP_DEVICE void __threadfence_system() {
    __warpstep_fence(WARPSTEP_ORDERING(WARPSTEP_SEQUENTIAL, WARPSTEP_SCOPE_SYSTEM));
}

// A GPU may sleep for no time at all, and the scheduler notices a spinning thread by itself.
WARPSTEP_DEVICE void __nanosleep(unsigned) {}
WARPSTEP_DEVICE void __trap() { __warpstep_trap(); }
WARPSTEP_DEVICE void __brkpt() { __warpstep_trap(); }
