// A cluster: a few neighbouring blocks that are resident together. They have a barrier of their
// own, and can use one another's shared memory. In a launch without clusters each block is one.
#ifndef SIM_VM_CLUSTER_H
#define SIM_VM_CLUSTER_H

#include "sim/vm/launch.h"

enum { PORTABLE_CLUSTER_BLOCKS = 8, MAX_CLUSTER_BLOCKS = 16 };

static inline unsigned cluster_size(const LaunchConfig *config) {
    return (unsigned)LARGER(extent_volume(config->cluster), 1);
}

// Clusters start one after another, and the blocks of each in order of rank. These two go from a
// block's place in that order to its index in the grid, and back.
uint64_t clustered_block_index(const LaunchConfig *config, uint64_t place);
uint64_t clustered_block_place(const LaunchConfig *config, uint64_t index);

bool share_cluster(const Block *block, const Block *other);
// The block of this rank in the same cluster. NULL if it is not resident, and then `why` says why.
Block *find_cluster_block(const Block *block, unsigned rank, Misuse *why);

#endif
