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

static double overlap(const CachedRange *range, const Footprint *print) {
    uint64_t first = LARGER(range->first, print->first), end = SMALLER(range->end, print->end);
    return range->object == print->id && first < end ? (double)(end - first) : 0;
}

// A line is used again, on average, after the second half of the earlier launch, all that came
// between, and the first half of this launch.
static double share_warm(const L2Cache *cache, const Footprint *print, double own_bytes) {
    double between = 0, warm = 0, size = (double)(print->end - print->first);
    for (unsigned i = cache->count; i-- && between < CARD.l2.bytes_that_leave;) {
        const CachedRange *range = &cache->ranges[i];
        double density = range->bytes / (double)(range->end - range->first);
        double common = fmin(overlap(range, print) / size,
                             overlap(range, print) * density / (print->unique_lines * LINE_BYTES));
        warm += common * share_kept(between + (range->group_bytes + own_bytes) / 2);
        if (i && range[-1].group != range->group) between += range->group_bytes;
    }
    return fmin(warm, 1);
}

// A range that is used again no longer counts at its old place.
static void forget(L2Cache *cache, const Footprint *print) {
    for (unsigned i = cache->count; i--;) {
        CachedRange range = cache->ranges[i];
        if (2 * overlap(&range, print) < (double)(range.end - range.first)) continue;
        memmove(&cache->ranges[i], &cache->ranges[i + 1], (--cache->count - i) * sizeof range);
        for (unsigned other = 0; other < cache->count; other++)
            if (cache->ranges[other].group == range.group)
                cache->ranges[other].group_bytes -= range.bytes;
    }
}

static void remember(L2Cache *cache, const Footprint *print, double group_bytes) {
    if (cache->count == REMEMBERED_RANGES)
        memmove(cache->ranges, cache->ranges + 1, --cache->count * sizeof(CachedRange));
    cache->ranges[cache->count++] =
        (CachedRange){print->id,   print->first, print->end, print->unique_lines * LINE_BYTES,
                      group_bytes, cache->groups};
}

// Between two uses of a line, the launch does one in `uses` of its work.
static double share_reused(const Footprint *footprints, size_t count, double uses) {
    double lines = 0;
    for (size_t i = 0; i < count; i++)
        lines += fmin(footprints[i].unique_lines, footprints[i].lines / uses);
    return share_kept(lines * LINE_BYTES);
}

DramTraffic l2_serve(L2Cache *cache, const Footprint *footprints, size_t count) {
    double own_bytes = 0;
    for (size_t i = 0; i < count; i++) own_bytes += footprints[i].unique_lines * LINE_BYTES;
    // Writes stay in the cache if the launch's data all fits.
    double spilled = 1 - share_kept(own_bytes);
    DramTraffic traffic = {0};
    for (size_t i = 0; i < count; i++) {
        const Footprint *print = &footprints[i];
        if (!print->unique_lines) continue;
        double first_uses = print->unique_lines / print->lines;
        double lost = (1 - first_uses) * (1 - share_reused(footprints, count, 1 / first_uses));
        double missed = first_uses * (1 - share_warm(cache, print, own_bytes)) + lost;
        double written = first_uses * spilled + lost;
        traffic.cycles += missed * print->read_cycles + written * print->write_cycles;
        traffic.bytes += missed * print->read_bytes + written * print->write_bytes;
        if (print->is_read) traffic.missed_lines += missed * print->lines;
    }
    cache->groups++;
    for (size_t i = 0; i < count; i++) forget(cache, &footprints[i]);
    for (size_t i = 0; i < count; i++)
        if (footprints[i].unique_lines) remember(cache, &footprints[i], own_bytes);
    return traffic;
}

Footprint whole_range(const Object *object, uint64_t first, uint64_t size, bool is_read) {
    double lines = ceil((double)size / LINE_BYTES), bytes = lines * LINE_BYTES;
    double cycles = bytes / CARD.dram.burst_bytes * CARD.dram.burst;
    return (Footprint){.id = object->id,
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
