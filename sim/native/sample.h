// Which blocks of a grid are most worth checking.
#ifndef SIM_NATIVE_SAMPLE_H
#define SIM_NATIVE_SAMPLE_H

#include "sim/vm/launch.h"

// The first and the last block, and their neighbours in each dimension.
uint64_t core_sample_size(Extent grid);

// Indices in rising order, as an stb_ds array: the first block, its neighbours and the last; and
// then, as far as `count` allows, the rest of the core, the corners, the middles of the edges, and
// patches of neighbours at seeded places.
uint64_t *choose_sample(Extent grid, uint64_t count, uint64_t seed);

#endif
