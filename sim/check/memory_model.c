// How a GPU serves one request: from shared memory's banks, or from global memory's sectors.
#include "sim/check/costs.h"

// A lane's bytes are never in more than five words.
enum { MAX_PIECES = 5 * MAX_LANES };

// Lists the different `piece`-byte pieces of memory that the lanes use, and returns how many.
static unsigned list_pieces(const uint32_t *offsets, LaneMask lanes, unsigned size, unsigned piece,
                            uint32_t *pieces) {
    unsigned count = 0;
    uint32_t highest = 0;
    FOR_EACH_LANE (lane, lanes)
        for (uint32_t each = offsets[lane] / piece; each * piece < offsets[lane] + size; each++) {
            unsigned seen = each > highest ? 0 : count;
            while (seen && pieces[seen - 1] != each) seen--;
            if (!seen) pieces[count++] = each;
            highest = LARGER(highest, each);
        }
    return count;
}

unsigned count_sectors(const uint32_t *offsets, LaneMask lanes, unsigned size) {
    uint32_t sectors[MAX_PIECES];
    return list_pieces(offsets, lanes, size, SECTOR_BYTES, sectors);
}

// In one pass each bank gives one word, to any number of lanes. Wide accesses are served in groups
// of lanes that could fill the banks once: 16 lanes of doubles, 8 of float4s.
unsigned count_bank_conflicts(const uint32_t *offsets, LaneMask lanes, unsigned size) {
    unsigned group = BANKS * BANK_BYTES / LARGER(size, BANK_BYTES), conflicts = 0;
    for (unsigned first = 0; first < MAX_LANES && lanes >> first; first += group) {
        uint32_t words[MAX_PIECES];
        unsigned count =
            list_pieces(offsets, lanes & first_lanes(group) << first, size, BANK_BYTES, words);
        uint8_t loads[BANKS] = {0};
        unsigned passes = 1;
        for (unsigned i = 0; i < count; i++) {
            unsigned load = ++loads[words[i] % BANKS];
            passes = LARGER(passes, load);
        }
        conflicts += passes - 1;
    }
    return conflicts;
}
