#include "debugger/footprint.h"

// Replaying this many takes a few hundredths of a second, which each step must then afford.
enum { MAX_MOVES = 1 << 17 };

typedef struct {
    Footprint *footprint;
    LaneMask held_back; // lanes of the last move that are not shown yet
    bool is_last_move;
} Tracker;

static ObjectUses *find_uses(const Footprint *footprint, uint32_t object) {
    for (ObjectUses *each = footprint->objects; each < END_OF(footprint->objects); each++)
        if (each->object == object) return each;
    return NULL;
}

static ObjectUses *add_uses(Footprint *footprint, const Access *access) {
    uint64_t size = LARGER(access->object->size,
                           access->actor.warp->block->launch->config.dynamic_shared_bytes);
    ObjectUses uses = {access->object->id, size, calloc(size, 1)};
    if (!uses.uses) uses.size = 0;
    arrput(footprint->objects, uses);
    return &arrlast(footprint->objects);
}

static void see_access(void *context, const Access *access) {
    const Tracker *tracker = context;
    Footprint *footprint = tracker->footprint;
    const Warp *warp = access->actor.warp;
    if (warp->block->index != footprint->position.block) return;
    ObjectUses *uses = find_uses(footprint, access->object->id);
    if (!uses) uses = add_uses(footprint, access);
    uint8_t use = access->kind == ACCESS_ATOMIC_UPDATE ? WAS_READ | WAS_WRITTEN
                  : access_writes(access->kind)        ? WAS_WRITTEN
                                                       : WAS_READ;
    FOR_EACH_LANE (lane, access->actor.lanes & ~(tracker->is_last_move ? tracker->held_back : 0)) {
        uint64_t thread = warp->first_thread + lane, offset = access->offsets[lane];
        if (thread < footprint->first_thread || thread >= footprint->end_thread) continue;
        for (uint64_t byte = offset; byte < SMALLER(offset + access->size, uses->size); byte++)
            uses->uses[byte] |= use;
    }
}

bool footprint_update(Footprint *footprint, const Scene *scene, unsigned first, unsigned end) {
    Position at = scene->position;
    if (footprint->first_thread == first && footprint->end_thread == end &&
        position_compare(footprint->position, at) == 0)
        return false;
    footprint_free(footprint);
    uint64_t started = recorded_block(scene->recorded, at.block)->started;
    uint64_t from = LARGER(started, at.moves - SMALLER(at.moves, MAX_MOVES));
    *footprint = (Footprint){at, first, end, from > started, NULL};
    if (at.moves <= from) return false;

    Tracker tracker = {footprint, scene->held_back, false};
    Player player = player_start(scene->player.recording, at.launch, from);
    player_observe(&player, (Observer){.context = &tracker, .access = see_access});
    player_run(&player, at.moves - 1);
    tracker.is_last_move = true;
    player_run(&player, at.moves);
    player_stop(&player);
    return true;
}

void footprint_free(Footprint *footprint) {
    for (ptrdiff_t i = 0; i < arrlen(footprint->objects); i++) free(footprint->objects[i].uses);
    arrfree(footprint->objects);
    *footprint = (Footprint){0};
}

unsigned footprint_uses(const Footprint *footprint, const Array *array, uint64_t index) {
    const ObjectUses *uses = find_uses(footprint, array->object);
    uint64_t offset = array_cell(array, index).offset;
    return uses && offset < uses->size ? uses->uses[offset] : 0;
}
