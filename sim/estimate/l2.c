#include "sim/estimate/l2.h"

#include "sim/estimate/card.h"

#include <math.h>

// The share of some data that is still there after this many bytes, its own included, have been
// used.
static double share_kept(double bytes) {
    double lost =
        (bytes - CARD.l2.bytes_that_stay) / (CARD.l2.bytes_that_leave - CARD.l2.bytes_that_stay);
    return 1 - fmin(fmax(lost, 0), 1);
}

static double overlap(const CachedRange *range, const WorkingSet *set) {
    uint64_t first = LARGER(range->first, set->first), end = SMALLER(range->end, set->end);
    return range->object == set->id && first < end ? (double)(end - first) : 0;
}

// A line is used again, on average, after the second half of the earlier launch, all that came
// between, and the first half of this launch.
static double share_warm(const L2Cache *cache, const WorkingSet *set, double own_bytes) {
    double between = 0, warm = 0, size = (double)(set->end - set->first);
    for (unsigned i = cache->count; i-- && between < CARD.l2.bytes_that_leave;) {
        const CachedRange *range = &cache->ranges[i];
        double density = range->bytes / (double)(range->end - range->first);
        double common = fmin(overlap(range, set) / size,
                             overlap(range, set) * density / (set->unique_lines * LINE_BYTES));
        warm += common * share_kept(between + (range->group_bytes + own_bytes) / 2);
        if (i && range[-1].group != range->group) between += range->group_bytes;
    }
    return fmin(warm, 1);
}

// A range that is used again no longer counts at its old place.
static void forget(L2Cache *cache, const WorkingSet *set) {
    for (unsigned i = cache->count; i--;) {
        CachedRange range = cache->ranges[i];
        if (2 * overlap(&range, set) < (double)(range.end - range.first)) continue;
        memmove(&cache->ranges[i], &cache->ranges[i + 1], (--cache->count - i) * sizeof range);
        for (unsigned other = 0; other < cache->count; other++)
            if (cache->ranges[other].group == range.group)
                cache->ranges[other].group_bytes -= range.bytes;
    }
}

static void remember(L2Cache *cache, const WorkingSet *set, double group_bytes) {
    if (cache->count == REMEMBERED_RANGES)
        memmove(cache->ranges, cache->ranges + 1, --cache->count * sizeof(CachedRange));
    cache->ranges[cache->count++] = (CachedRange){
        set->id, set->first, set->end, set->unique_lines * LINE_BYTES, group_bytes, cache->groups};
}

// Between two uses of a line, the launch does one in `uses` of its work.
static double share_reused(const WorkingSet *sets, size_t count, double uses) {
    double lines = 0;
    for (size_t i = 0; i < count; i++) lines += fmin(sets[i].unique_lines, sets[i].lines / uses);
    return share_kept(lines * LINE_BYTES);
}

DramTraffic l2_serve(L2Cache *cache, const WorkingSet *sets, size_t count) {
    double own_bytes = 0;
    for (size_t i = 0; i < count; i++) own_bytes += sets[i].unique_lines * LINE_BYTES;
    // Writes stay in the cache if the launch's data all fits.
    double spilled = 1 - share_kept(own_bytes);
    DramTraffic traffic = {0};
    for (size_t i = 0; i < count; i++) {
        const WorkingSet *set = &sets[i];
        if (!set->unique_lines) continue;
        double first_uses = set->unique_lines / set->lines;
        double lost = (1 - first_uses) * (1 - share_reused(sets, count, 1 / first_uses));
        double missed = first_uses * (1 - share_warm(cache, set, own_bytes)) + lost;
        double written = first_uses * spilled + lost;
        traffic.cycles += missed * set->read_cycles + written * set->write_cycles;
        traffic.bytes += missed * set->read_bytes + written * set->write_bytes;
        if (set->is_read) traffic.missed_lines += missed * set->lines;
    }
    cache->groups++;
    for (size_t i = 0; i < count; i++) forget(cache, &sets[i]);
    for (size_t i = 0; i < count; i++)
        if (sets[i].unique_lines) remember(cache, &sets[i], own_bytes);
    return traffic;
}

WorkingSet whole_range(const Object *object, uint64_t first, uint64_t size, bool is_read) {
    double lines = ceil((double)size / LINE_BYTES), bytes = lines * LINE_BYTES;
    double cycles = bytes / CARD.dram.burst_bytes * CARD.dram.burst;
    return (WorkingSet){.id = object->id,
                        .first = first,
                        .end = first + size,
                        .lines = lines,
                        .unique_lines = lines,
                        .read_cycles = is_read ? cycles : 0,
                        .write_cycles = is_read ? 0 : cycles,
                        .read_bytes = is_read ? bytes : 0,
                        .write_bytes = is_read ? 0 : bytes,
                        .is_read = is_read};
}
