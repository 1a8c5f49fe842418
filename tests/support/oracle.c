#include "tests/support/oracle.h"

static bool has(const EventSet *set, unsigned event) {
    return set->bits[event / 64] >> event % 64 & 1;
}
static void add(EventSet *set, unsigned event) {
    set->bits[event / 64] |= (uint64_t)1 << event % 64;
}

void event_set_join(EventSet *into, const EventSet *more) {
    for (size_t i = 0; i < COUNT_OF(into->bits); i++) into->bits[i] |= more->bits[i];
}

static bool overlap(const Event *a, const Event *b) {
    return a->memory == b->memory && a->offset < b->offset + b->size &&
           b->offset < a->offset + a->size;
}

static WarpstepScope scope_between(const Agent *a, const Agent *b) {
    if (a->block < 0 || b->block < 0) return WARPSTEP_SCOPE_SYSTEM;
    return a->block == b->block ? WARPSTEP_SCOPE_BLOCK : WARPSTEP_SCOPE_DEVICE;
}

static bool breaks_into(const Event *write, const Event *update) {
    return write->writes && write->agent->block < 0 && update->is_over_the_bus;
}

bool oracle_races(const Oracle *oracle, const Event *event, unsigned earlier) {
    const Event *old = &oracle->events[earlier];
    if (!overlap(event, old) || !(event->writes || old->writes) ||
        has(&event->agent->known, earlier))
        return false;
    if (breaks_into(event, old) || breaks_into(old, event)) return true;
    if (event->is_atomic && old->is_atomic)
        return SMALLER(event->scope, old->scope) < scope_between(event->agent, old->agent);
    return !(event->is_volatile && old->waits) && !(event->waits && old->is_volatile);
}

unsigned oracle_count_races(const Oracle *oracle, const Event *event) {
    unsigned count = 0;
    for (unsigned earlier = 1; earlier <= oracle->count; earlier++)
        count += oracle_races(oracle, event, earlier);
    return count;
}

bool oracle_has_observed(const Agent *agent, unsigned earlier) {
    for (unsigned scope = 0; scope < ORACLE_SCOPES; scope++)
        if (has(&agent->observed[scope], earlier)) return true;
    return false;
}

// The host's volatile accesses need no fence. A kernel's, like atomicAdd and its family, do.
static bool is_hosts_volatile(const Event *event) {
    return event->agent->block < 0 && event->order == WARPSTEP_CLASSIC;
}

static bool acquires(WarpstepOrder order) {
    return order == WARPSTEP_ACQUIRE || order == WARPSTEP_ACQUIRE_RELEASE;
}
static bool releases(WarpstepOrder order) {
    return order == WARPSTEP_RELEASE || order == WARPSTEP_ACQUIRE_RELEASE;
}

// Adds the strong writes to the event's word: all of them, or those that are in `among`.
static void add_writes_to_word(const Oracle *oracle, const Event *event, const EventSet *among,
                               EventSet *set) {
    for (unsigned earlier = 1; earlier <= oracle->count; earlier++) {
        const Event *old = &oracle->events[earlier];
        if (overlap(event, old) && old->writes && (old->is_atomic || old->is_volatile) &&
            (!among || has(among, earlier)))
            add(set, earlier);
    }
}

// Only system scope reaches the host.
static bool reaches(const Event *event, unsigned reach) {
    return reach < event->scope && (event->agent->block >= 0 || reach == ORACLE_SCOPES - 1);
}

static void receive(const Oracle *oracle, const Event *event) {
    Agent *agent = event->agent;
    for (size_t i = 0; i < arrlenu(oracle->publications); i++) {
        const Publication *each = &oracle->publications[i];
        if (each->memory != event->memory || each->offset != event->offset ||
            !reaches(event, each->reach) || (each->reach == 0 && each->block != agent->block))
            continue;
        if (acquires(event->order) || is_hosts_volatile(event)) {
            event_set_join(&agent->known, &each->released);
        } else if (agent->block >= 0) {
            event_set_join(&agent->observed[each->reach], &each->released);
            add_writes_to_word(oracle, event, &each->released, &agent->known);
        }
    }
    if (event->waits) add_writes_to_word(oracle, event, NULL, &agent->known);
}

static void publish(Oracle *oracle, const Event *event) {
    const Agent *agent = event->agent;
    bool is_release = releases(event->order) || is_hosts_volatile(event);
    for (unsigned reach = 0; reach < ORACLE_SCOPES; reach++) {
        if (!reaches(event, reach) || !(is_release || has(&agent->fenced[reach], 0))) continue;
        Publication publication = {event->memory, agent->block, event->offset, reach,
                                   agent->fenced[reach]};
        if (is_release) event_set_join(&publication.released, &agent->known);
        add_writes_to_word(oracle, event, NULL, &publication.released);
        arrput(oracle->publications, publication);
    }
}

static void withdraw(Oracle *oracle, const Event *event) {
    for (size_t i = arrlenu(oracle->publications); i-- > 0;) {
        const Publication *each = &oracle->publications[i];
        if (overlap(event, &(Event){.memory = each->memory, .offset = each->offset, .size = 4}))
            arrdelswap(oracle->publications, i);
    }
}

void oracle_do(Oracle *oracle, Event event) {
    oracle->events[++oracle->count] = event;
    add(&event.agent->known, oracle->count);
    if (event.is_atomic && event.reads) receive(oracle, &event);
    if (event.writes && !event.reads) withdraw(oracle, &event);
    if (event.writes && (event.is_atomic || event.is_volatile)) publish(oracle, &event);
}

void oracle_fence(Agent *agent, WarpstepOrder order, WarpstepScope scope) {
    for (unsigned reach = 0; reach < scope && acquires(order); reach++)
        event_set_join(&agent->known, &agent->observed[reach]);
    for (unsigned reach = 0; reach < scope && releases(order); reach++) {
        event_set_join(&agent->fenced[reach], &agent->known);
        add(&agent->fenced[reach], 0);
    }
}

void oracle_learn_from(Agent *agent, const Agent *other) {
    event_set_join(&agent->known, &other->known);
    for (unsigned reach = 0; reach < ORACLE_SCOPES; reach++) {
        event_set_join(&agent->observed[reach], &other->observed[reach]);
        event_set_join(&agent->fenced[reach], &other->fenced[reach]);
    }
}

void oracle_meet(Agent *const *agents, size_t count) {
    for (size_t i = 1; i < count; i++) oracle_learn_from(agents[0], agents[i]);
    for (size_t i = 1; i < count; i++) oracle_learn_from(agents[i], agents[0]);
}

void oracle_finish(const Agent *agent, EventSet *into) {
    event_set_join(into, &agent->known);
    for (unsigned reach = 0; reach < ORACLE_SCOPES; reach++)
        event_set_join(into, &agent->observed[reach]);
}
