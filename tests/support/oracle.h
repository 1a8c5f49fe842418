// A slow, simple and exact race finder, to hold the real one to. It remembers every access, and
// gives every thread the set of those that come before it. The rules are in docs/ordering.md.
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "sim/check/race/race.h"

enum { ORACLE_EVENTS = 1024, ORACLE_SCOPES = 3 };

// A set of events. Bit 0 is no event: it is set in every set that a fence has made.
typedef struct {
    uint64_t bits[ORACLE_EVENTS / 64];
} EventSet;

// A thread; or the host, a copy or a fill.
typedef struct {
    const Operation *operation;
    int block; // unique in the whole run; -1 if this is no thread
    unsigned thread;
    EventSet known;                   // these happen before its next event
    EventSet observed[ORACLE_SCOPES]; // and these will, after its next fence of that scope
    EventSet fenced[ORACLE_SCOPES];   // these came before its last fence of that scope
} Agent;

typedef struct {
    Agent *agent;
    Site site;
    int memory; // which object, and for a shared one, which block's
    unsigned offset, size;
    bool reads, writes;
    bool is_atomic; // a volatile load is too, but a volatile store is not
    bool is_volatile, waits;
    bool is_over_the_bus; // a thread's atomic update of pinned memory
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
// Would a fence by the agent order this earlier event?
bool oracle_has_observed(const Agent *agent, unsigned earlier);
void oracle_do(Oracle *oracle, Event event);

void oracle_fence(Agent *agent, WarpstepOrder order, WarpstepScope scope);
// A barrier or a warp sync.
void oracle_meet(Agent *const *agents, size_t count);
// Gives one agent all that another has, as a barrier for some of the threads does.
void oracle_learn_from(Agent *agent, const Agent *other);
// Adds what comes before anything that follows the agent's end.
void oracle_finish(const Agent *agent, EventSet *into);

#endif
