#include "sim/vm/undefined.h"

enum { UNKNOWN_ORIGIN = 1, FIRST_ORIGIN = 2 };

static bool is_same_origin(const Origin *a, const Origin *b) {
    return a->kind == b->kind && a->source == b->source && a->stored == b->stored &&
           a->object == b->object && a->name == b->name;
}

uint8_t origins_intern(Origins *origins, Origin origin) {
    if (origin.kind == ORIGIN_UNKNOWN) return UNKNOWN_ORIGIN;
    if (is_same_origin(&origins->entries[origins->last_found], &origin)) return origins->last_found;
    uint8_t number = FIRST_ORIGIN;
    while (number < origins->count && !is_same_origin(&origins->entries[number], &origin)) number++;
    if (number == DEFINED) return UNKNOWN_ORIGIN;
    if (number >= origins->count) {
        origins->entries[number] = origin;
        origins->count = number + 1;
    }
    return origins->last_found = number;
}

uint8_t origins_stored(Origins *origins, uint8_t number, Site site) {
    if (origins->are_forgotten) return DEFINED;
    origins->stores++;
    Origin origin = origins->entries[number];
    origin.stored = site;
    uint8_t stored = origins_intern(origins, origin);
    return stored == UNKNOWN_ORIGIN ? number : stored;
}
