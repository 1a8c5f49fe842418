// A slow, simple and exact race finder, to hold the real one to. It remembers every access, and
// gives every thread the set of those that come before it. The rules are in docs/findings.md.
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "sim/check/race/race.h"

enum { ORACLE_EVENTS = 1024, ORACLE_REACHES = 3 };

// A set of events. Bit 0 is no event: it is set in every set that a fence has made.
typedef struct {
    uint64_t bits[ORACLE_EVENTS / 64];
} EventSet;

// A thread; or the host, a copy or a fill.
typedef struct {
    const Operation *operation;
    int block; // unique in the whole run; -1 if this is no thread
    unsigned thread;
    EventSet known, pending[ORACLE_REACHES], fenced[ORACLE_REACHES];
} Agent;

typedef struct {
    Agent *agent;
    Site site;
    int memory; // which object, and for a shared one, which block's
    unsigned offset, size;
    bool reads, writes, is_atomic, is_volatile, waits;
    WarpstepOrder order;
    WarpstepScope scope;
} Event;

typedef struct {
    int memory, block; // the block is -1 beyond block scope
    unsigned offset, reach;
    EventSet released;
} Publication;

typedef struct {
    Event events[ORACLE_EVENTS];
    unsigned count;
    Publication *publications; // stb_ds array
} Oracle;

void event_set_join(EventSet *into, const EventSet *more);

// Would `event`, done now, race with this earlier one?
bool oracle_races(const Oracle *oracle, const Event *event, unsigned earlier);
unsigned oracle_count_races(const Oracle *oracle, const Event *event);
void oracle_do(Oracle *oracle, Event event);

void oracle_fence(Agent *agent, WarpstepOrder order, WarpstepScope scope);
// A barrier or a warp sync.
void oracle_meet(Agent *const *agents, size_t count);
// Adds what comes before anything that follows the agent's end.
void oracle_finish(const Agent *agent, EventSet *into);

#endif
