#include "sim/vm/warp.h"

#include "sim/vm/execute.h"

uint32_t warp_lane_pc(const Warp *warp, unsigned lane) {
    for (unsigned i = 0; i < warp->path_count; i++)
        if (has_lane(warp->paths[i].lanes, lane)) return warp->paths[i].pc;
    return warp->parked_at[lane];
}

void warp_add_path(Warp *warp, uint32_t pc, LaneMask lanes) {
    unsigned place = warp->path_count;
    while (place && warp->paths[place - 1].pc < pc) place--;
    if (place && warp->paths[place - 1].pc == pc) {
        warp->paths[place - 1].lanes |= lanes;
        return;
    }
    // Each displaced path takes the place of the next; there are seldom more than two.
    Path carried = {pc, lanes};
    for (; place < warp->path_count; place++) {
        Path displaced = warp->paths[place];
        warp->paths[place] = carried;
        carried = displaced;
    }
    warp->paths[warp->path_count++] = carried;
}

void warp_take_lanes(Warp *warp, LaneMask lanes) {
    unsigned kept = 0;
    for (unsigned i = 0; i < warp->path_count; i++) {
        Path path = {warp->paths[i].pc, warp->paths[i].lanes & ~lanes};
        if (path.lanes) warp->paths[kept++] = path;
    }
    warp->path_count = kept;
}

LaneMask warp_parked_with(const Warp *warp, LaneMask lanes) {
    if (!(lanes & ~warp->parked_together)) return lanes;
    uint32_t pc = warp->parked_at[lowest_lane(lanes)];
    LaneMask together = 0;
    FOR_EACH_LANE (lane, lanes) together |= (LaneMask)(warp->parked_at[lane] == pc) << lane;
    return together;
}

void warp_wake(Warp *warp) {
    while (warp->resting) {
        LaneMask lanes = warp_parked_with(warp, warp->resting);
        warp_add_path(warp, warp->parked_at[lowest_lane(lanes)], lanes);
        warp->resting &= ~lanes;
    }
}

void warp_wait_at_partial_barrier(Warp *warp, uint32_t pc, LaneMask lanes) {
    warp_park(warp, pc, lanes);
    warp->at_barrier |= lanes;
    warp->at_partial_barrier |= lanes;
}

void warp_resume(Warp *warp, uint32_t pc, LaneMask lanes) {
    warp->at_barrier &= ~lanes;
    warp->at_partial_barrier &= ~lanes;
    warp_add_path(warp, pc, lanes);
}

void warp_retry(Warp *warp, Opcode opcode) {
    for (LaneMask rest = warp->at_partial_barrier, lanes; rest; rest &= ~lanes) {
        lanes = warp_parked_with(warp, rest);
        if (parked_instruction(warp, lowest_lane(lanes))->opcode == opcode)
            warp_resume(warp, warp->parked_at[lowest_lane(lanes)], lanes);
    }
}
