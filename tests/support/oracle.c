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

bool oracle_races(const Oracle *oracle, const Event *event, unsigned earlier) {
    const Event *old = &oracle->events[earlier];
    if (!overlap(event, old) || !(event->writes || old->writes) ||
        has(&event->agent->known, earlier))
        return false;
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

static bool acquires(WarpstepOrder order) {
    return order != WARPSTEP_RELAXED && order != WARPSTEP_RELEASE;
}
static bool releases(WarpstepOrder order) {
    return order == WARPSTEP_RELEASE || order == WARPSTEP_ACQUIRE_RELEASE;
}

static void add_signals_to_word(const Oracle *oracle, const Event *event, EventSet *set) {
    for (unsigned earlier = 1; earlier <= oracle->count; earlier++) {
        const Event *old = &oracle->events[earlier];
        if (overlap(event, old) && old->writes && (old->is_atomic || old->is_volatile))
            add(set, earlier);
    }
}

// Only system scope reaches the host.
static bool reaches(const Event *event, unsigned reach) {
    return reach < event->scope && (event->agent->block >= 0 || reach == ORACLE_REACHES - 1);
}

static void receive(const Oracle *oracle, const Event *event) {
    Agent *agent = event->agent;
    for (size_t i = 0; i < arrlenu(oracle->publications); i++) {
        const Publication *each = &oracle->publications[i];
        if (each->memory != event->memory || each->offset != event->offset ||
            !reaches(event, each->reach) || (each->reach == 0 && each->block != agent->block))
            continue;
        if (acquires(event->order))
            event_set_join(&agent->known, &each->released);
        else if (agent->block >= 0)
            event_set_join(&agent->pending[each->reach], &each->released);
    }
    if (event->waits) add_signals_to_word(oracle, event, &agent->known);
}

static void publish(Oracle *oracle, const Event *event) {
    const Agent *agent = event->agent;
    bool is_release =
        releases(event->order) || (agent->block < 0 && event->order == WARPSTEP_CLASSIC);
    for (unsigned reach = 0; reach < ORACLE_REACHES; reach++) {
        if (!reaches(event, reach) || !(is_release || has(&agent->fenced[reach], 0))) continue;
        Publication publication = {event->memory, agent->block, event->offset, reach,
                                   agent->fenced[reach]};
        if (is_release) event_set_join(&publication.released, &agent->known);
        add_signals_to_word(oracle, event, &publication.released);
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
        event_set_join(&agent->known, &agent->pending[reach]);
    for (unsigned reach = 0; reach < scope && releases(order); reach++) {
        event_set_join(&agent->fenced[reach], &agent->known);
        add(&agent->fenced[reach], 0);
    }
}

static void learn_from(Agent *agent, const Agent *other) {
    event_set_join(&agent->known, &other->known);
    for (unsigned reach = 0; reach < ORACLE_REACHES; reach++) {
        event_set_join(&agent->pending[reach], &other->pending[reach]);
        event_set_join(&agent->fenced[reach], &other->fenced[reach]);
    }
}

void oracle_meet(Agent *const *agents, size_t count) {
    for (size_t i = 1; i < count; i++) learn_from(agents[0], agents[i]);
    for (size_t i = 1; i < count; i++) learn_from(agents[i], agents[0]);
}

void oracle_finish(const Agent *agent, EventSet *into) {
    event_set_join(into, &agent->known);
    for (unsigned reach = 0; reach < ORACLE_REACHES; reach++)
        event_set_join(into, &agent->pending[reach]);
}
