// What L2 still holds of earlier launches and copies: the ranges that they used, latest last.
#ifndef SIM_ESTIMATE_L2_H
#define SIM_ESTIMATE_L2_H

#include "sim/estimate/profile.h"

enum { REMEMBERED_RANGES = 256 };

typedef struct {
    uint32_t object;
    uint64_t first, end;
    double bytes;       // of the cache that it takes
    double group_bytes; // the same, for all ranges of its launch
    uint64_t group;
} CachedRange;

typedef struct {
    CachedRange ranges[REMEMBERED_RANGES];
    unsigned count;
    uint64_t groups;
} L2Cache;

// What a launch's working sets come to, over all of its blocks.
typedef struct {
    double cycles, bytes;
    double missed_lines; // of those that it reads
} DramTraffic;

// Also leaves the working sets in the cache.
DramTraffic l2_serve(L2Cache *cache, const WorkingSet *sets, size_t count);
// For a copy or a fill, or a launch of which only the arguments are known.
WorkingSet whole_range(const Object *object, uint64_t first, uint64_t size, bool is_read);

#endif
