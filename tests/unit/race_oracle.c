// Sends the same random events to the race checker and to an exact oracle. The checker may report
// only what the oracle finds, and must report the first race on each cell.
//
// Random accesses nearly all race, which would test little. So most are first cleared with the
// oracle: they are ordered, often by a long chain, and the checker has to see that too.
#include "sim/check/race/checker.h"
#include "tests/support/oracle.h"
#include "tests/support/test.h"

enum { STREAMS = 4, OPERATIONS = 7, BLOCKS = 3, WARPS = 3, BYTES = 1024 };
// The sanitized build is not optimised, and some twenty times slower.
#ifdef WARPSTEP_PORTABLE
enum { DEFAULT_RUNS = 60 };
#else
enum { DEFAULT_RUNS = 500 };
#endif
enum { DATA, FLAGS, SHARED_DATA, SHARED_FLAGS, OBJECTS };
enum { ATOMIC_WORDS = 2 }; // of the flags; the next word is for volatile accesses

typedef struct {
    Operation operation;
    Kernel kernel;
    Launch launch;
    Block blocks[BLOCKS];
    Warp warps[BLOCKS][WARPS];
    Agent *agents;        // [block][thread]; one if this is no launch
    unsigned block_count; // 0 if this is no launch
    unsigned thread_count, blocks_done, current, steps_left;
    Agent meetings[BLOCKS]; // what has been released into each block's counted barrier
    bool interleaves, is_done;
    EventSet at_end;
} Work;

typedef struct {
    uint64_t seed, random;
    unsigned warp_size, spread;
    bool mixes_sizes, mixes_scopes;
    bool runs_out_of_time; // so the checker forgets everything on the way
    bool is_small;         // few threads that talk a lot
    Machine machine;
    Object objects[OBJECTS];
    StaticObject declarations[OBJECTS];
    Work work[OPERATIONS];
    Oracle oracle;
    Observer observer;
    Race *races; // reported for the access at hand
    bool tainted[OBJECTS * (OPERATIONS * BLOCKS + 1)][BYTES / 8];
    Site sites;
    uint64_t racing, ordered, unfenced;
} World;

static unsigned below(World *world, unsigned limit) { return next_random(&world->random) % limit; }
static bool one_in(World *world, unsigned chances) { return !below(world, chances); }

static void on_race(void *context, const Race *race) { arrput(((World *)context)->races, *race); }

// ---- Judging

static bool is_side(const Event *event, const RaceSide *side) {
    const Agent *agent = event->agent;
    return agent->operation->sequence == side->operation->sequence && event->site == side->site &&
           event->writes == side->writes &&
           (agent->block < 0 ||
            (agent->thread == side->thread && (unsigned)agent->block % BLOCKS == side->block));
}

// A race that a fence would cure must be known as one, for it may be only a warning.
static void judge_kind(World *world, const Race *race, const Event *event, unsigned old) {
    bool lacks_acquire = oracle_has_observed(event->agent, old);
    world->unfenced += lacks_acquire;
    if (lacks_acquire && race->kind == RACE_UNORDERED && !world->runs_out_of_time)
        fail_msg("missed a release: seed %zu, site %u", (size_t)world->seed, event->site);
}

static void judge(World *world, Event event) {
    const Oracle *oracle = &world->oracle;
    bool reported = false, tainted = false, races = oracle_count_races(oracle, &event);
    for (size_t i = 0; i < arrlenu(world->races); i++) {
        if (!is_side(&event, &world->races[i].later)) continue;
        bool is_true = false;
        for (unsigned old = 1; old <= oracle->count; old++)
            if (is_side(&oracle->events[old], &world->races[i].earlier) &&
                oracle_races(oracle, &event, old)) {
                is_true = true;
                judge_kind(world, &world->races[i], &event, old);
            }
        // A fence may have been forgotten just before its atomic.
        is_true |= world->runs_out_of_time && event.memory % 2 == FLAGS;
        if (!is_true) fail_msg("false alarm: seed %zu, site %u", (size_t)world->seed, event.site);
        reported = true;
    }
    for (unsigned group = event.offset / 8; group * 8 < event.offset + event.size; group++) {
        tainted |= world->tainted[event.memory][group];
        world->tainted[event.memory][group] |= races;
    }
    if (races && !tainted && !reported && !world->runs_out_of_time)
        fail_msg("missed a race: seed %zu, site %u", (size_t)world->seed, event.site);
    world->racing += races && !tainted;
    world->ordered += !races;
    oracle_do(&world->oracle, event);
}

// ---- Random events

static WarpstepScope random_scope(World *world) {
    return world->mixes_scopes ? 1 + below(world, 3) : WARPSTEP_SCOPE_SYSTEM;
}

static WarpstepOrder random_order(World *world, const Work *work) {
    static const WarpstepOrder ORDERS[] = {WARPSTEP_CLASSIC, WARPSTEP_RELAXED, WARPSTEP_ACQUIRE,
                                           WARPSTEP_RELEASE, WARPSTEP_ACQUIRE_RELEASE};
    return ORDERS[below(world, work->kernel.orders_memory || !work->block_count ? 5 : 2)];
}

// An access to the data or to the flags, for no agent yet.
static Event random_event(World *world, const Work *work, bool is_flag) {
    Event event = {.site = ++world->sites, .size = 4, .writes = one_in(world, 3)};
    event.reads = !event.writes;
    if (!is_flag) {
        if (world->mixes_sizes) event.size = 1 << below(world, 4);
        event.offset = below(world, world->spread) * event.size;
        if (event.reads && work->block_count && one_in(world, 6)) {
            event.is_atomic = event.is_volatile = true;
            event.scope = WARPSTEP_SCOPE_SYSTEM;
        }
        return event;
    }
    event.offset = 4 * below(world, ATOMIC_WORDS);
    if (one_in(world, 8)) return event;
    event.writes = one_in(world, 2);
    event.reads = !event.writes || !one_in(world, 4);
    event.is_atomic = true;
    event.order = random_order(world, work);
    event.scope = work->block_count ? random_scope(world) : WARPSTEP_SCOPE_SYSTEM;
    event.waits =
        !event.writes && (!work->block_count || (work->kernel.orders_memory && one_in(world, 2)));
    if (!work->kernel.orders_memory || !one_in(world, 4)) return event;
    return (Event){.site = event.site,
                   .offset = 4 * ATOMIC_WORDS,
                   .size = 4,
                   .reads = !event.writes,
                   .writes = event.writes,
                   .is_atomic = !event.writes,
                   .waits = !event.writes,
                   .is_volatile = true,
                   .order = WARPSTEP_CLASSIC,
                   .scope = WARPSTEP_SCOPE_SYSTEM};
}

static AccessKind kind_of(const Event *event) {
    if (!event->is_atomic || event->is_volatile) return event->writes ? ACCESS_WRITE : ACCESS_READ;
    if (!event->writes) return ACCESS_ATOMIC_READ;
    return event->reads ? ACCESS_ATOMIC_UPDATE : ACCESS_ATOMIC_WRITE;
}

static LaneMask random_lanes(World *world, const Warp *warp) {
    LaneMask few = 1 + below(world, 7);
    LaneMask choices[] = {
        LANE_BIT(0),   LANE_BIT(below(world, 3)),
        few,           few,
        warp->present, next_random(&world->random) & first_lanes(below(world, 65))};
    LaneMask lanes = choices[below(world, COUNT_OF(choices))] & warp->present;
    return lanes ? lanes : 1;
}

static Agent *agent_of(const Work *work, const Warp *warp, unsigned lane) {
    return &work->agents[work->current * work->thread_count + warp->first_thread + lane];
}

static void warp_access(World *world, Work *work, const Warp *warp, bool is_flag) {
    static const uint32_t ZEROS[BYTES], ONES[MAX_LANES] = {1};
    Event event = random_event(world, work, is_flag);
    unsigned object = is_flag + (one_in(world, 3) ? SHARED_DATA : DATA);
    event.memory =
        (int)object + (object < SHARED_DATA ? 0 : OBJECTS * (agent_of(work, warp, 0)->block + 1));
    event.is_over_the_bus =
        event.reads && event.writes && world->objects[object].space == SPACE_PINNED;
    bool is_bold = one_in(world, 40) && !(event.is_volatile && event.writes);
    unsigned allowed = !is_flag && one_in(world, 8); // a race with just one access is easy to miss
    unsigned pattern = is_flag ? 0 : below(world, 4), start = event.offset;
    uint32_t offsets[MAX_LANES] = {0};
    LaneMask lanes = 0;
    Event events[MAX_LANES];
    FOR_EACH_LANE (lane, random_lanes(world, warp)) {
        unsigned step = pattern == 0 ? 0 : pattern == 1 ? below(world, world->spread) : lane;
        event.offset = offsets[lane] = start + step * event.size;
        event.agent = agent_of(work, warp, lane);
        bool is_crowded = lanes && pattern < 2 && event.writes && !event.is_atomic;
        if (!is_bold && (is_crowded || oracle_count_races(&world->oracle, &event) > allowed))
            continue;
        lanes |= LANE_BIT(lane);
        events[lane] = event;
    }
    if (!lanes) return;
    Instruction instruction = {.site = event.site,
                               .flags = (event.is_volatile ? IS_VOLATILE : 0) |
                                        (event.waits ? POLLS : 0)};
    Access access = {{warp, &instruction, lanes},
                     kind_of(&event),
                     &world->objects[object],
                     event.size,
                     offsets,
                     .contiguous = pattern >= 2,
                     .bytes = (const uint8_t *)ZEROS,
                     .written = {ONES, ONES},
                     .found = {ZEROS, ZEROS},
                     event.order,
                     event.scope};
    world->observer.access(world->observer.context, &access);
    FOR_EACH_LANE (lane, lanes) judge(world, events[lane]);
}

static void range_access(World *world, Work *work) {
    bool is_flag = work->operation.stream == HOST_STREAM && one_in(world, 2);
    Event event = random_event(world, work, is_flag);
    event.memory = is_flag;
    event.agent = work->agents;
    if (!is_flag && one_in(world, 2)) event.size *= 1 + below(world, 40);
    if (!one_in(world, 6) && oracle_count_races(&world->oracle, &event)) return;
    RangeAccess access = {&work->operation,         event.site,   kind_of(&event), event.order,
                          &world->objects[is_flag], event.offset, event.size};
    world->observer.range_access(world->observer.context, &access);
    judge(world, event);
}

static void block_barrier(World *world, Work *work, unsigned block) {
    Agent *agents[WARPS * MAX_LANES];
    for (unsigned i = 0; i < work->thread_count; i++)
        agents[i] = &work->agents[block * work->thread_count + i];
    oracle_meet(agents, work->thread_count);
    world->observer.barrier(world->observer.context, &work->blocks[block]);
}

static void grid_barrier(World *world, Work *work) {
    EventSet all = {0};
    for (unsigned block = 0; block < work->block_count; block++) block_barrier(world, work, block);
    unsigned count = work->block_count * work->thread_count;
    for (unsigned i = 0; i < count; i++) oracle_finish(&work->agents[i], &all);
    for (unsigned i = 0; i < count; i++) work->agents[i].known = all;
    world->observer.grid_barrier(world->observer.context, &work->launch);
}

static void warp_sync(World *world, Work *work, const Warp *warp) {
    Exchange exchange = {{warp, NULL, random_lanes(world, warp)}, .kind = WARPSTEP_SYNC_WARP};
    Agent *agents[MAX_LANES];
    size_t count = 0;
    FOR_EACH_LANE (lane, exchange.actor.lanes) agents[count++] = agent_of(work, warp, lane);
    oracle_meet(agents, count);
    world->observer.exchange(world->observer.context, &exchange);
}

static void rendezvous(World *world, Work *work, const Warp *warp) {
    Rendezvous event = {{warp, NULL, random_lanes(world, warp)},
                        one_in(world, 2),
                        one_in(world, 4),
                        .owner = work->current};
    Agent *meeting = &work->meetings[work->current];
    if (event.arrives && event.is_first) *meeting = (Agent){0};
    FOR_EACH_LANE (lane, event.actor.lanes) {
        Agent *agent = agent_of(work, warp, lane);
        oracle_learn_from(event.arrives ? meeting : agent, event.arrives ? agent : meeting);
    }
    world->observer.rendezvous(world->observer.context, &event);
}

static void fence(World *world, Work *work, const Warp *warp) {
    Actor actor = {warp, NULL, random_lanes(world, warp)};
    WarpstepOrder order =
        one_in(world, 3) ? WARPSTEP_ACQUIRE + below(world, 2) : WARPSTEP_ACQUIRE_RELEASE;
    WarpstepScope scope = random_scope(world);
    FOR_EACH_LANE (lane, actor.lanes) oracle_fence(agent_of(work, warp, lane), order, scope);
    world->observer.fence(world->observer.context, &actor, order, scope);
}

static void step_launch(World *world, Work *work) {
    if (work->interleaves && one_in(world, 4))
        work->current = work->blocks_done + below(world, work->block_count - work->blocks_done);
    const Block *block = &work->blocks[work->current];
    const Warp *warp = &block->warps[one_in(world, 2) ? 0 : below(world, block->warp_count)];
    unsigned choice = below(world, 20);
    if (choice == 0 || (choice == 8 && world->is_small))
        block_barrier(world, work, work->current);
    else if (choice == 1 && !work->blocks_done && one_in(world, 6))
        grid_barrier(world, work);
    else if (choice < 5 && work->kernel.syncs_warps)
        warp_sync(world, work, warp);
    else if (choice < 8 && work->kernel.orders_memory)
        fence(world, work, warp);
    else if (choice == 9 && work->kernel.orders_memory)
        rendezvous(world, work, warp);
    else
        warp_access(world, work, warp, choice >= (work->kernel.orders_memory ? 14 : 18));
}

// ---- Random programs

static void shape_launch(World *world, Work *work, unsigned index) {
    work->block_count = 1 + below(world, BLOCKS);
    work->thread_count =
        world->is_small ? 1 + below(world, 3) : 1 + below(world, WARPS * world->warp_size);
    work->kernel = (Kernel){.orders_memory = world->is_small || one_in(world, 3),
                            .syncs_warps = one_in(world, 2)};
    work->interleaves = one_in(world, 2);
    work->launch.config = (LaunchConfig){.kernel = &work->kernel, .operation = &work->operation};
    work->launch.machine = &world->machine;
    work->agents = allocate(work->block_count * work->thread_count, sizeof(Agent));
    for (unsigned b = 0; b < work->block_count; b++) {
        Block *block = &work->blocks[b];
        *block = (Block){&work->launch, b, work->thread_count, .warps = work->warps[b]};
        for (unsigned first = 0; first < work->thread_count; first += world->warp_size) {
            LaneMask present = first_lanes(SMALLER(work->thread_count - first, world->warp_size));
            block->warps[block->warp_count] = (Warp){
                block,          block->warp_count, first, world->warp_size, .present = present,
                .live = present};
            block->warp_count++;
        }
        for (unsigned t = 0; t < work->thread_count; t++)
            work->agents[b * work->thread_count + t] =
                (Agent){&work->operation, (int)(index * BLOCKS + b), .thread = t};
    }
}

static void follow(Operation *operation, const Operation *earlier) {
    for (unsigned s = 0; s < STREAMS; s++) {
        uint32_t last = s == earlier->stream ? earlier->sequence : earlier->follows[s];
        operation->follows[s] = LARGER(operation->follows[s], last);
    }
}

static void plan_work(World *world) {
    unsigned streams = 1 + below(world, STREAMS - 1);
    for (unsigned i = 0; i < OPERATIONS; i++) {
        Work *work = &world->work[i];
        Operation *operation = &work->operation;
        *operation = (Operation){one_in(world, 4) ? HOST_STREAM : 1 + below(world, streams),
                                 .sequence = i + 1};
        for (unsigned s = 0; s < STREAMS; s++) arrput(operation->follows, 0);
        for (const Work *earlier = world->work; earlier < work; earlier++)
            if (earlier->operation.stream == HOST_STREAM ||
                earlier->operation.stream == operation->stream || one_in(world, 5))
                follow(operation, &earlier->operation);
        if (operation->stream != HOST_STREAM && !one_in(world, 5)) {
            shape_launch(world, work, i);
        } else {
            work->agents = allocate(1, sizeof(Agent));
            *work->agents = (Agent){operation, .block = -1};
        }
    }
}

// False if it must wait for earlier work.
static bool start_work(World *world, Work *work) {
    EventSet known = {0};
    bool is_in_order = true;
    for (const Work *earlier = world->work; earlier < work; earlier++) {
        is_in_order &= earlier->is_done;
        if (earlier->operation.sequence > work->operation.follows[earlier->operation.stream])
            continue;
        if (!earlier->is_done) return false;
        event_set_join(&known, &earlier->at_end);
    }
    for (unsigned i = 0; i < LARGER(work->block_count * work->thread_count, 1); i++)
        work->agents[i].known = known;
    work->steps_left = 1 + below(world, work->block_count ? 80 : 12);
    // The runtime starts work in the order of issue, and the checker then forgets what it can.
    if (is_in_order) world->observer.operation_begin(world->observer.context, &work->operation);
    return true;
}

static void step(World *world, Work *work) {
    arrsetlen(world->races, 0);
    if (work->block_count)
        step_launch(world, work);
    else
        range_access(world, work);
    if (--work->steps_left) return;
    if (work->block_count) {
        world->observer.block_end(world->observer.context, &work->blocks[work->blocks_done]);
        work->current = ++work->blocks_done;
        work->steps_left = 1 + below(world, 60);
        if (work->blocks_done < work->block_count) return;
        world->observer.launch_end(world->observer.context, &work->launch);
    }
    for (unsigned i = 0; i < LARGER(work->block_count * work->thread_count, 1); i++)
        oracle_finish(&work->agents[i], &work->at_end);
    work->is_done = true;
}

static bool is_full(const World *world) { return world->oracle.count + MAX_LANES >= ORACLE_EVENTS; }

static void run_world(World *world) {
    world->warp_size = one_in(world, 4) ? 64 : 32;
    world->spread = 1 << below(world, 6);
    world->is_small = one_in(world, 2);
    world->mixes_sizes = one_in(world, 3);
    world->mixes_scopes = one_in(world, 2);
    for (unsigned i = 0; i < OBJECTS; i++) {
        world->declarations[i].offset = i * BYTES;
        world->objects[i] = (Object){i, .space = i < SHARED_DATA ? SPACE_MANAGED : SPACE_SHARED,
                                     .size = BYTES, .declaration = &world->declarations[i]};
    }
    if (one_in(world, 4)) world->objects[FLAGS].space = SPACE_PINNED;
    plan_work(world);
    RaceChecker *checker =
        race_checker_create(world->warp_size, (RaceListener){world, .race = on_race});
    world->observer = race_checker_observer(checker);
    world->runs_out_of_time = world->seed % 10 == 0;
    if (world->runs_out_of_time) checker->timeline.now = MAX_TIME - below(world, 100);
    for (unsigned done = 0; done < OPERATIONS && !is_full(world);) {
        Work *work = &world->work[below(world, OPERATIONS)];
        if (work->is_done || (!work->steps_left && !start_work(world, work))) continue;
        bool may_pause = work->interleaves || work->operation.stream == HOST_STREAM;
        do step(world, work);
        while (!work->is_done && !is_full(world) && !(may_pause && one_in(world, 6)));
        done += work->is_done;
    }
    race_checker_free(checker);
    for (unsigned i = 0; i < OPERATIONS; i++) {
        arrfree(world->work[i].operation.follows);
        free(world->work[i].agents);
    }
    arrfree(world->oracle.publications);
    arrfree(world->races);
}

// $ORACLE_RUNS asks for a longer search.
TEST(agrees_with_the_oracle) {
    const char *asked = getenv("ORACLE_RUNS");
    uint64_t runs = asked ? strtoull(asked, NULL, 10) : DEFAULT_RUNS, racing = 0, ordered = 0,
             unfenced = 0;
    for (uint64_t seed = 1; seed <= runs; seed++) {
        World *world = allocate(1, sizeof *world);
        world->seed = world->random = seed;
        run_world(world);
        racing += world->racing;
        ordered += world->ordered;
        unfenced += world->unfenced;
        free(world);
    }
    print_message("%zu first races, %zu accesses without one, %zu races for want of an acquire\n",
                  (size_t)racing, (size_t)ordered, (size_t)unfenced);
    assert_true(racing > 3 * runs && ordered > 100 * runs && unfenced > runs / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_oracle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
