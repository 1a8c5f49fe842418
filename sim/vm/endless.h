// Tells a long loop from an endless one, once a block has used half of the step limit.
//
// One thread is watched. A loop *advances* if the two sides of one of its comparisons, as in
// `i < n`, have only ever come closer, and fast enough to meet in reasonable time. A block may go
// on for as long as some loop advances in each further half of the limit.
#ifndef SIM_VM_ENDLESS_H
#define SIM_VM_ENDLESS_H

#include "sim/vm/observer.h"

typedef struct {
    uint32_t pc;
    unsigned depth;        // how many loops it lies in
    bool has_receded;      // its sides have moved apart
    long double gap, from; // between its sides: now, and when this period began
} WatchedComparison;

enum { MOST_WATCHED_COMPARISONS = 32 };

typedef struct {
    uint64_t next_verdict; // in the block's steps; 0 if nobody is watched yet
    uint64_t block;
    unsigned thread;
    bool has_moved; // in this period
    unsigned count;
    WatchedComparison comparisons[MOST_WATCHED_COMPARISONS];
} LoopWatch;

// Before each instruction, while a thread is watched.
void watch_instruction(LoopWatch *watch, const Actor *actor);
// Between moves, when launch->next is chosen.
bool has_run_too_long(Launch *launch);

#endif
