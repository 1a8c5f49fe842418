// Who moves next. A GPU promises no order among warps, nor among the lanes of a warp that has
// diverged; a correct kernel gives one answer under all of these schedules.
#include "sim/vm/cluster.h"
#include "sim/vm/execute.h"

// Whether the warp has a path to run, once lanes that have no more reason to wait are let go.
static inline bool can_move(const Launch *launch, Warp *warp) {
    if (!warp->resting) {
        if (!warp->path_count && warp->at_collective && !warp->at_partial_barrier)
            abandon_collective(warp);
        return warp->path_count;
    }
    if (warp->path_count && !launch->config.kernel->needs_lockstep) return true;
    if (warp->idle_since != launch->changes) warp_wake(warp);
    return !warp->resting;
}

static inline Warp *find_warp(const Launch *launch, Block *block) {
    for (unsigned tried = 0; tried < block->warp_count; tried++, block->turn++) {
        if (block->turn >= block->warp_count) block->turn = 0;
        if (can_move(launch, &block->warps[block->turn])) return &block->warps[block->turn];
        block->turn_lane = 0;
    }
    return NULL;
}

static bool converges(const Launch *launch, Path path) {
    return launch->config.kernel->code[path.pc].flags & CONVERGES;
}

// The lanes that may move without their neighbours.
static LaneMask independent_lanes(const Launch *launch, const Warp *warp) {
    LaneMask lanes = 0;
    for (unsigned i = 0; i < warp->path_count; i++)
        if (!converges(launch, warp->paths[i])) lanes |= warp->paths[i].lanes;
    return lanes;
}

static Path choose_thread(const Launch *launch, Block *block, const Warp *warp) {
    LaneMask lanes = independent_lanes(launch, warp);
    LaneMask from_turn = lanes & ~first_lanes(block->turn_lane);
    block->turn_lane = lowest_lane(from_turn ? from_turn : lanes);
    return (Path){warp_lane_pc(warp, block->turn_lane), LANE_BIT(block->turn_lane)};
}

static Path choose_at_random(Launch *launch, const Warp *warp) {
    Path path = warp->paths[next_random(&launch->random_state) % warp->path_count];
    if (converges(launch, path)) path = warp->paths[warp->path_count - 1];
    LaneMask some = path.lanes & next_random(&launch->random_state);
    bool splits = some && next_random(&launch->random_state) % 4 == 0;
    return (Path){path.pc, splits ? some : path.lanes};
}

bool schedule_choose(Launch *launch) {
    Block *block = launch->current;
    Schedule schedule = launch->machine->options.schedule;
    // Asking in vain uses up no random number, or the order would depend on where a run paused.
    uint64_t random_state = launch->random_state;
    if (schedule == SCHEDULE_RANDOM) block->turn = next_random(&random_state) % block->warp_count;
    Warp *warp = find_warp(launch, block);
    if (!warp && launch->config.kernel->has_partial_barriers && time_out_mbarriers(block))
        warp = find_warp(launch, block);
    if (!warp) return false;
    launch->random_state = random_state;
    Path path = warp->paths[warp->path_count - 1];
    if (schedule == SCHEDULE_LOCKSTEP)
        block->turn++;
    else if (schedule != SCHEDULE_WARP && !converges(launch, path))
        path = schedule == SCHEDULE_THREAD ? choose_thread(launch, block, warp)
                                           : choose_at_random(launch, warp);
    launch->next = (Move){warp, path.lanes, path.pc};
    return true;
}

// GPUs start blocks roughly in order, a wave of resident ones at a time, and many kernels rely on
// that much. The random schedule changes the order only within a wave.
uint64_t schedule_next_block(const Launch *launch) {
    const MachineOptions *options = &launch->machine->options;
    if (cluster_size(&launch->config) > 1)
        return clustered_block_index(&launch->config, launch->blocks_started);
    if (options->schedule != SCHEDULE_RANDOM) return launch->blocks_started;
    uint64_t wave = resident_block_limit((unsigned)extent_volume(launch->config.block));
    uint64_t first = launch->blocks_started / wave * wave, state = options->seed + first;
    uint64_t count = SMALLER(wave, extent_volume(launch->config.grid) - first);
    uint64_t place = (launch->blocks_started - first + next_random(&state) % count) % count;
    return first + (next_random(&state) % 2 ? place : count - 1 - place);
}
