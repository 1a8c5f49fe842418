#include "sim/native/sample.h"

typedef struct {
    Extent grid;
    uint64_t *blocks;
    uint64_t room;
} Sample;

static void add_block(Sample *sample, uint32_t x, uint32_t y, uint32_t z) {
    Extent grid = sample->grid;
    if (x >= grid.x || y >= grid.y || z >= grid.z || arrlenu(sample->blocks) >= sample->room)
        return;
    uint64_t index = ((uint64_t)z * grid.y + y) * grid.x + x;
    size_t place = arrlenu(sample->blocks);
    while (place && sample->blocks[place - 1] > index) place--;
    if (place && sample->blocks[place - 1] == index) return;
    arrput(sample->blocks, index);
    memmove(&sample->blocks[place + 1], &sample->blocks[place],
            (arrlenu(sample->blocks) - 1 - place) * sizeof index);
    sample->blocks[place] = index;
}

// A race between blocks is seen only if both are checked, and most are between neighbours.
static void add_with_neighbours(Sample *sample, Extent at) {
    add_block(sample, at.x, at.y, at.z);
    add_block(sample, at.x ? at.x - 1 : 1, at.y, at.z);
    add_block(sample, at.x, at.y ? at.y - 1 : 1, at.z);
    add_block(sample, at.x, at.y, at.z ? at.z - 1 : 1);
}

uint64_t core_sample_size(Extent grid) {
    uint64_t neighbours = (grid.x > 1) + (grid.y > 1) + (grid.z > 1);
    return SMALLER(2 * (1 + neighbours), extent_volume(grid));
}

// 0 is the start of a dimension, 1 its end and 2 its middle.
static uint32_t along(uint32_t length, unsigned place) {
    return place == 2 ? length / 2 : place * (length - 1);
}

uint64_t *choose_sample(Extent grid, uint64_t count, uint64_t seed) {
    enum { CORNERS = 8, LANDMARKS = 27, LARGEST_SAMPLE = 1024 };
    Sample sample = {grid, .room = UINT64_MAX};
    Extent last = {grid.x - 1, grid.y - 1, grid.z - 1};
    add_with_neighbours(&sample, (Extent){0});
    add_block(&sample, last.x, last.y, last.z);
    sample.room = SMALLER(count, LARGEST_SAMPLE);
    add_with_neighbours(&sample, last);
    // One seeded patch comes first, so that small samples of many launches cover different blocks.
    const uint64_t blocks = LARGER(extent_volume(grid), 1);
    add_with_neighbours(&sample, extent_position(grid, next_random(&seed) % blocks));
    for (unsigned i = 0; i < CORNERS; i++)
        add_block(&sample, along(grid.x, i & 1), along(grid.y, i >> 1 & 1), along(grid.z, i >> 2));
    for (unsigned i = 0; i < LANDMARKS; i++)
        add_with_neighbours(&sample, (Extent){along(grid.x, i % 3), along(grid.y, i / 3 % 3),
                                              along(grid.z, i / 9)});
    for (uint64_t tries = 0; tries < sample.room && arrlenu(sample.blocks) < sample.room; tries++)
        add_with_neighbours(&sample, extent_position(grid, next_random(&seed) % blocks));
    return sample.blocks;
}
