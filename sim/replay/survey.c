#include "sim/replay/survey.h"

enum { MAX_MOVES = 1 << 13, MAX_CLAIMS = 1 << 12, CLAIMS_TRIED = 16 };

static void add_claim(Survey *survey, MemoryClaim claim) {
    ptrdiff_t count = arrlen(survey->claims);
    for (ptrdiff_t i = count - 1; i >= 0 && i >= count - CLAIMS_TRIED; i--) {
        MemoryClaim *other = &survey->claims[i];
        if (other->object != claim.object || other->block != claim.block ||
            other->line != claim.line || other->is_write != claim.is_write ||
            claim.first > other->end || other->first > claim.end)
            continue;
        other->first = SMALLER(other->first, claim.first);
        other->end = LARGER(other->end, claim.end);
        return;
    }
    if (count < MAX_CLAIMS) arrput(survey->claims, claim);
}

static void see_access(void *context, const Access *access) {
    Survey *survey = context;
    const Block *block = access->actor.warp->block;
    if (access->kind >= ACCESS_ATOMIC_READ) return; // those cells are everyone's
    bool is_write = access->kind == ACCESS_WRITE;
    if (access->object->space == SPACE_SHARED &&
        (!is_write || block->index != survey->block || block->barriers_passed > 0))
        return;
    int line = machine_place(block->launch->machine, access->actor.instruction->site).line;
    FOR_EACH_LANE (lane, access->actor.lanes)
        add_claim(survey, (MemoryClaim){access->object->id, access->offsets[lane],
                                        access->offsets[lane] + access->size, block->index, line,
                                        is_write});
}

void survey_update(Survey *survey, Recording *recording, Position position) {
    if (survey->recording == recording && survey->launch == position.launch &&
        survey->block == position.block)
        return;
    survey_free(survey);
    *survey = (Survey){recording, position.launch, position.block, NULL};
    uint64_t started =
        recorded_block(&recording->launches[position.launch], position.block)->started;
    uint64_t first = started - SMALLER(started, MAX_MOVES / 4);
    Player player = player_start(recording, position.launch, first);
    player_observe(&player, (Observer){.context = survey, .access = see_access});
    player_run(&player, first + MAX_MOVES);
    player_stop(&player);
}

void survey_free(Survey *survey) {
    arrfree(survey->claims);
    *survey = (Survey){0};
}

static bool is_better(const MemoryClaim *claim, const MemoryClaim *other) {
    if (claim->is_write != other->is_write) return claim->is_write;
    return claim->end - claim->first > other->end - other->first;
}

const MemoryClaim *survey_owner(const Survey *survey, uint32_t object, uint64_t offset) {
    const MemoryClaim *best = NULL;
    for (ptrdiff_t i = 0; i < arrlen(survey->claims); i++) {
        const MemoryClaim *claim = &survey->claims[i];
        if (claim->object == object && claim->first <= offset && offset < claim->end &&
            (!best || is_better(claim, best)))
            best = claim;
    }
    return best;
}
