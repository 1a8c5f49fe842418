// Lanes, sets of lanes, and loops over them that a CPU can do several at a time.
#ifndef SIM_VM_LANES_H
#define SIM_VM_LANES_H

#include "sim/base.h"

enum { MAX_LANES = 64, MAX_BLOCK_THREADS = 1024 };

typedef uint64_t LaneMask;

#define LANE_BIT(lane) ((LaneMask)1 << (lane))
#define ALL_LANES (~(LaneMask)0)

static inline unsigned lowest_lane(LaneMask lanes) { return (unsigned)__builtin_ctzll(lanes); }
static inline unsigned highest_lane(LaneMask lanes) { return 63 - __builtin_clzll(lanes); }
static inline unsigned count_lanes(LaneMask lanes) { return (unsigned)__builtin_popcountll(lanes); }
static inline bool has_lane(LaneMask lanes, unsigned lane) { return lanes >> lane & 1; }
static inline LaneMask first_lanes(unsigned count) {
    return count >= MAX_LANES ? ALL_LANES : LANE_BIT(count) - 1;
}

#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (LaneMask lane##_rest = (lanes), lane = 0;                                                 \
         lane##_rest && (lane = lowest_lane(lane##_rest), true); lane##_rest &= lane##_rest - 1)

// Compiles a function for AVX-512, for AVX2 and for any CPU; the loader picks one at start-up.
// Only for static functions. What they call in their loops must be INLINED.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(WARPSTEP_PORTABLE)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif
#define INLINED static inline __attribute__((always_inline))
// For a rare case, whose variables would otherwise slow its caller's common one.
#define OUT_OF_LINE __attribute__((noinline))

// Before a loop in which each lane has cells of its own, so that their order does not matter.
#ifdef __clang__
#define LANES_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 4")
#endif

// `selected` is all ones, to take the new value, or 0, to keep the old.
INLINED uint32_t blend(uint32_t old, uint32_t new_value, uint32_t selected) {
    return (new_value & selected) | (old & ~selected);
}

// Loops take 32 lanes at a time: a count that the compiler knows is one that it vectorises.
enum { CHUNK = 32 };

// Where the compiler would not find the vector instructions by itself, code names them: a LaneGroup
// is a word for each of eight lanes, and an operator works on all eight.
enum { GROUP = 8 };
typedef uint32_t LaneGroup __attribute__((vector_size(GROUP * 4), aligned(1), may_alias));
#define GROUP_AT(pointer) (*(LaneGroup *)(pointer))
#define PLACE_IN_GROUP ((LaneGroup){0, 1, 2, 3, 4, 5, 6, 7})
#define UNROLLED _Pragma("GCC unroll 8")

INLINED bool any_in_group(const LaneGroup *group) {
    typedef uint64_t Half __attribute__((vector_size(16), aligned(1), may_alias));
    Half both = ((const Half *)group)[0] | ((const Half *)group)[1];
    return both[0] | both[1];
}

#endif
