// What a thread has learned through fences and atomics: a map from "whose accesses" to the time
// before which they come first. This is a vector clock, but with millions of possible entries.
//
// It is a Patricia tree whose nodes never change, so that maps share most of their nodes. Joining
// two costs as much as they differ: along a chain of 65,536 blocks, a few nodes a step.
#ifndef SIM_CHECK_RACE_KNOWLEDGE_H
#define SIM_CHECK_RACE_KNOWLEDGE_H

#include "sim/check/race/stamp.h"

typedef struct Knowledge Knowledge; // NULL is the empty map
typedef uint64_t Key;

// The top two bits of a key say what kind it is. A block is known by the time that it started.
static inline Key stream_key(uint32_t stream) { return stream; }
static inline Key thread_key(Time block, unsigned thread) {
    return (Key)1 << 62 | (Key)block << 11 | thread;
}
static inline Key warp_key(Time block, unsigned warp) {
    return thread_key(block, MAX_BLOCK_THREADS + warp);
}
static inline Key block_key(Time block) { return thread_key(block, WHO_THREAD); }
// These two stand for everyone's atomic writes to one word.
static inline Key global_word_key(uint32_t object, uint64_t offset) {
    return (Key)2 << 62 | (Key)object << 29 | offset / 4;
}
static inline Key shared_word_key(Time block, uint64_t offset) {
    return (Key)3 << 62 | (Key)block << 29 | offset / 4;
}

// 0 if the key is not there.
Time knowledge_time(const Knowledge *knowledge, Key key);

// Each of these replaces the map that `into` holds. Other holders of the old map keep it.
void knowledge_learn(Knowledge **into, Key key, Time time);
void knowledge_join(Knowledge **into, Knowledge *more);
void knowledge_forget(Knowledge **into);

#endif
