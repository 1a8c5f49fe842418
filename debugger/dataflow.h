// Which cell's value went into which. It follows values through a block's registers and shuffles,
// so `left = tile[t - 1]` on one line and `tile[t] += left` on another make one arrow.
//
// Addresses and conditions do not count as sources: only the value that is stored does.
#ifndef DEBUGGER_DATAFLOW_H
#define DEBUGGER_DATAFLOW_H

#include "sim/replay/scene.h"

typedef enum { EVENT_READ, EVENT_WRITE, EVENT_ASSIGNMENT } EventKind;

// One thread reads or writes one cell, or assigns to an accumulator or to a variable that it
// shuffles. Other variables only pass values on.
typedef struct {
    EventKind kind;
    unsigned thread;
    uint64_t move;
    size_t holder;    // an index into the arrays; for an assignment, into the kernel's variables
    uint64_t cell;    // of the array
    Value value;      // none for an assignment
    uint32_t sources; // see event_sources
} FlowEvent;

typedef struct {
    Recording *recording;
    size_t launch;
    uint64_t block;
    Array *arrays; // stb_ds arrays
    FlowEvent *events;
    uint32_t *lists; // each is a count, then that many indices of events
} Dataflow;

// For the scene's block, with the scene's names for its arrays. It has no events yet.
Dataflow dataflow_start(const Scene *scene);
// Adds the events of the moves after `start`, up to `end`. Whatever the registers held before that
// has no known source. Spoils any Scene.
void dataflow_follow(Dataflow *flow, uint64_t start, uint64_t end);
void dataflow_free(Dataflow *flow);

// The reads and assignments that an event's value was made from; of very many, the latest.
const uint32_t *event_sources(const Dataflow *flow, const FlowEvent *event, size_t *count);

#endif
