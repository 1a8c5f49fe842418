// Order through objects that are no word of memory, such as a barrier for some of a block's warps.
// Those who arrive release their clocks into the object, and those who leave acquire them all.
#include "sim/check/race/release_acquire.h"

void sync_object_release(Timeline *timeline, const Actor *actor, SyncObject **objects, uint64_t key,
                         bool is_first) {
    if (hmgeti(*objects, key) < 0) hmputs(*objects, (SyncObject){.key = key});
    ThreadClocks *released = &hmgetp(*objects, key)->clocks;
    if (is_first) clocks_clear(released);
    const Warp *warp = actor->warp;
    timeline->now++;
    clocks_join(released, &timeline->block->common);
    FOR_EACH_LANE (lane, actor->lanes)
        clocks_join(released, clocks_of_thread(timeline, warp->first_thread + lane));
    // One entry stands for a whole warp, and the rest of its lanes' past is the same for each.
    bool is_whole = actor->lanes == warp->live;
    if (is_whole)
        vclock_raise(&released->acquired, warp_key(timeline->block->id, warp->index),
                     timeline->now);
    FOR_EACH_LANE (lane, is_whole ? LANE_BIT(lowest_lane(actor->lanes)) : actor->lanes)
        add_thread_past(timeline, &released->acquired, warp->first_thread + lane, timeline->now);
}

void sync_object_acquire(Timeline *timeline, const Actor *actor, SyncObject **objects,
                         uint64_t key) {
    const SyncObject *object = hmgetp_null(*objects, key);
    if (!object) return;
    // Lanes usually have the same clocks as the lane before, and then they share its result.
    ThreadClocks before = {0}, after = {0};
    clocks_join(&after, &object->clocks);
    FOR_EACH_LANE (lane, actor->lanes) {
        ThreadClocks *clocks = clocks_of_thread(timeline, actor->warp->first_thread + lane);
        if (memcmp(clocks, &before, sizeof before) != 0) {
            clocks_clear(&before);
            clocks_clear(&after);
            clocks_join(&before, clocks);
            clocks_join(&after, clocks);
            clocks_join(&after, &object->clocks);
        }
        clocks_clear(clocks);
        clocks_join(clocks, &after);
    }
    clocks_clear(&before);
    clocks_clear(&after);
}

void sync_objects_free(SyncObject **objects) {
    for (size_t i = 0; i < hmlenu(*objects); i++) clocks_clear(&(*objects)[i].clocks);
    hmfree(*objects);
}
