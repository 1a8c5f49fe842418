// In a launch with clusters, other blocks can reach a block's shared memory. So that block's
// barrier no longer orders all accesses to it, and it is shadowed as global memory is.
#include "sim/check/race/checker.h"

Shadow *cluster_shadow_of(RaceChecker *checker, const Access *access) {
    const Block *owner = access->owner ? access->owner : access->actor.warp->block;
    if (hmgeti(checker->cluster_shadows, owner) < 0) hmput(checker->cluster_shadows, owner, NULL);
    Shadow ***shadows = &hmgetp(checker->cluster_shadows, owner)->value;
    bool is_dynamic = access->object->declaration->is_dynamic;
    size_t index = is_dynamic ? 0 : access->object->id + 1;
    if (index < arrlenu(*shadows) && (*shadows)[index]) return (*shadows)[index];
    uint64_t size = is_dynamic ? owner->launch->config.dynamic_shared_bytes : access->object->size;
    return make_shadow(checker, shadows, index, size, false);
}

void free_cluster_shadows(RaceChecker *checker, const Launch *launch, const Block *block) {
    for (ptrdiff_t i = hmlen(checker->cluster_shadows); i--;) {
        const Block *owner = checker->cluster_shadows[i].key;
        if (block ? owner != block : launch && owner->launch != launch) continue;
        Shadow **shadows = checker->cluster_shadows[i].value;
        for (size_t k = 0; k < arrlenu(shadows); k++) shadow_free(shadows[k]);
        arrfree(shadows);
        (void)hmdel(checker->cluster_shadows, owner);
    }
    if (!launch) hmfree(checker->cluster_shadows);
}
