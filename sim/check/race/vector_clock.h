// A vector clock: for each thread, the time before which its accesses happen before the owner's.
// An entry may also stand for a warp, a block, a stream, or the atomic accesses to one word.
//
// There are millions of possible entries, so it is a Patricia tree. Nodes never change, and clocks
// share most of theirs. Joining two clocks costs as much as they differ: along a chain of 65,536
// blocks, a few nodes a step.
#ifndef SIM_CHECK_RACE_VECTOR_CLOCK_H
#define SIM_CHECK_RACE_VECTOR_CLOCK_H

#include "sim/check/race/epoch.h"

typedef struct VectorClock VectorClock; // NULL is the clock whose entries are all 0
typedef uint64_t ClockKey;

// The top two bits of a key say what kind it is. A block is known by the time that it started.
static inline ClockKey stream_key(uint32_t stream) { return stream; }
static inline ClockKey thread_key(Time block, unsigned thread) {
    return (ClockKey)1 << 62 | (ClockKey)block << 11 | thread;
}
static inline ClockKey warp_key(Time block, unsigned warp) {
    return thread_key(block, MAX_BLOCK_THREADS + warp);
}
static inline ClockKey block_key(Time block) { return thread_key(block, ACCESSOR_THREAD); }
// These two stand for everyone's atomic and volatile writes to one word.
static inline ClockKey global_word_key(uint32_t object, uint64_t offset) {
    return (ClockKey)2 << 62 | (ClockKey)object << 29 | offset / 4;
}
static inline ClockKey shared_word_key(Time block, uint64_t offset) {
    return (ClockKey)3 << 62 | (ClockKey)block << 29 | offset / 4;
}

Time vclock_time(const VectorClock *clock, ClockKey key);

// Each of these replaces the clock that `into` holds. Other holders of the old clock keep it.
void vclock_raise(VectorClock **into, ClockKey key, Time time);
void vclock_join(VectorClock **into, VectorClock *more); // the larger of each pair of entries
void vclock_clear(VectorClock **into);

#endif
