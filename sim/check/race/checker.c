// The observer. It hands each of the machine's events to the file that has the rule for it.
#include "sim/check/race/checker.h"

#include "sim/check/race/release_acquire.h"

static void start_afresh(RaceChecker *checker) {
    Timeline *timeline = &checker->timeline;
    for (size_t i = 0; i < arrlenu(timeline->blocks); i++) {
        Shadow **shadows = timeline->blocks[i]->shadows;
        for (size_t k = 0; k < arrlenu(shadows); k++) shadow_free(shadows[k]);
        arrfree(shadows);
    }
    for (size_t i = 0; i < arrlenu(checker->shadows); i++) shadow_free(checker->shadows[i]);
    arrfree(checker->shadows);
    free_cluster_shadows(checker, NULL, NULL);
    timeline_free(timeline);
    *timeline = (Timeline){.warp_size = timeline->warp_size};
    checker->block = NULL;
}

void switch_to_block(RaceChecker *checker, const Block *block) {
    if (checker->timeline.now > MAX_TIME) start_afresh(checker);
    timeline_enter_block(&checker->timeline, block);
    checker->block = block;
}

void switch_to_operation(RaceChecker *checker, const Operation *operation) {
    Timeline *timeline = &checker->timeline;
    if (timeline->now > MAX_TIME) start_afresh(checker);
    if (!timeline->stream || timeline->stream->operation != operation ||
        running_record(timeline)->operation.sequence != operation->sequence)
        timeline_enter_operation(timeline, operation);
    checker->block = NULL;
}

Shadow *make_shadow(RaceChecker *checker, Shadow ***shadows, size_t index, uint64_t size,
                    bool is_shared) {
    while (arrlenu(*shadows) <= index) arrput(*shadows, NULL);
    shadow_free((*shadows)[index]);
    (*shadows)[index] = shadow_create(&checker->timeline, &checker->list_bytes, size, is_shared);
    return (*shadows)[index];
}

ClockKey word_key(const RaceChecker *checker, const Object *object, uint32_t offset) {
    if (object->space != SPACE_SHARED) return global_word_key(object->id, offset);
    const StaticObject *declared = object->declaration;
    const Kernel *kernel = checker->block->launch->config.kernel;
    uint32_t start = declared->is_dynamic ? kernel->shared_span : declared->offset;
    // The blocks of a cluster must agree on the key of a word that they all use.
    bool is_common = cluster_size(&checker->block->launch->config) > 1;
    return shared_word_key(is_common ? running_record(&checker->timeline)->start
                                     : checker->timeline.block->id,
                           start + offset);
}

static void on_operation_begin(void *context, const Operation *operation) {
    RaceChecker *checker = context;
    if (operation->stream != HOST_STREAM) return;
    timeline_host_goes_on(&checker->timeline, operation);
    if (!checker->timeline.block) checker->block = NULL;
}

static void on_fence(void *context, const Actor *actor, WarpstepOrder order, WarpstepScope scope) {
    RaceChecker *checker = context;
    enter_block(checker, actor->warp->block);
    order_by_fence(&checker->timeline, actor, order, scope);
}

static void on_host_fence(void *context, const Operation *operation, WarpstepOrder order) {
    RaceChecker *checker = context;
    switch_to_operation(checker, operation);
    order_by_host_fence(&checker->timeline, order);
}

// Lanes of the mask that have exited count as having arrived.
static void on_exchange(void *context, const Exchange *exchange) {
    RaceChecker *checker = context;
    const Warp *warp = exchange->actor.warp;
    if (exchange->kind != WARPSTEP_SYNC_WARP) return;
    enter_block(checker, warp->block);
    LaneMask exited = exchange->mask & warp->present & ~warp->live;
    order_by_warp_sync(&checker->timeline, warp, exchange->actor.lanes | exited);
}

static void on_lanes_meet(void *context, const Actor *actor) {
    RaceChecker *checker = context;
    enter_block(checker, actor->warp->block);
    order_by_warp_sync(&checker->timeline, actor->warp, actor->lanes);
}

static void on_rendezvous(void *context, const Rendezvous *rendezvous) {
    RaceChecker *checker = context;
    Timeline *timeline = &checker->timeline;
    const Actor *actor = &rendezvous->actor;
    enter_block(checker, actor->warp->block);
    SyncObject **objects = &timeline->block->sync_objects;
    uint64_t key = rendezvous->number;
    // The blocks of a cluster use each other's barriers, so those are kept by launch and owner.
    if (cluster_size(&actor->warp->block->launch->config) > 1) {
        uint64_t owner = (uint64_t)running_record(timeline)->start << 32 ^ rendezvous->owner;
        objects = &timeline->sync_objects;
        key += next_random(&owner);
    }
    if (rendezvous->arrives)
        sync_object_release(timeline, actor, objects, key, rendezvous->is_first);
    else
        sync_object_acquire(timeline, actor, objects, key);
}

static void on_barrier(void *context, const Block *block) {
    RaceChecker *checker = context;
    enter_block(checker, block);
    order_by_barrier(&checker->timeline);
}

static void on_grid_barrier(void *context, const Launch *launch) {
    RaceChecker *checker = context;
    timeline_grid_barrier(&checker->timeline, launch);
    checker->block = NULL;
}

static void on_block_end(void *context, const Block *block) {
    RaceChecker *checker = context;
    free_cluster_shadows(checker, block->launch, block);
    timeline_end_block(&checker->timeline, block);
    checker->block = NULL;
}

static void on_launch_end(void *context, const Launch *launch) {
    RaceChecker *checker = context;
    free_cluster_shadows(checker, launch, NULL);
    timeline_end_launch(&checker->timeline, launch);
    checker->block = NULL;
}

static void on_object_freed(void *context, const Object *object) {
    RaceChecker *checker = context;
    if (object->id >= arrlenu(checker->shadows)) return;
    shadow_free(checker->shadows[object->id]);
    checker->shadows[object->id] = NULL;
}

RaceChecker *race_checker_create(unsigned warp_size, RaceListener listener) {
    RaceChecker checker = {.timeline.warp_size = warp_size, .listener = listener};
    return duplicate(&checker, sizeof checker);
}

Observer race_checker_observer(RaceChecker *checker) {
    return (Observer){.context = checker,
                      .operation_begin = on_operation_begin,
                      .range_access = race_on_range_access,
                      .host_fence = on_host_fence,
                      .object_freed = on_object_freed,
                      .launch_end = on_launch_end,
                      .block_end = on_block_end,
                      .access = race_on_access,
                      .copy_landed = race_on_access,
                      .lanes_meet = on_lanes_meet,
                      .rendezvous = on_rendezvous,
                      .fence = on_fence,
                      .exchange = on_exchange,
                      .barrier = on_barrier,
                      .grid_barrier = on_grid_barrier};
}

void race_checker_free(RaceChecker *checker) {
    if (!checker) return;
    if (checker->listener.close) checker->listener.close(checker->listener.context);
    start_afresh(checker);
    free(checker);
}
