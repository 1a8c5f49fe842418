#include "sim/vm/cluster.h"

#include "sim/vm/execute.h"

// Past every number of a block's own barriers. Even and odd rounds order different accesses.
#define CLUSTER_BARRIER ((uint64_t)1 << 63)

static Extent count_clusters(const LaunchConfig *config) {
    return (Extent){config->grid.x / config->cluster.x, config->grid.y / config->cluster.y,
                    config->grid.z / config->cluster.z};
}

static uint64_t flat_index(Extent extent, Extent at) {
    return ((uint64_t)at.z * extent.y + at.y) * extent.x + at.x;
}

uint64_t clustered_block_index(const LaunchConfig *config, uint64_t place) {
    if (cluster_size(config) == 1) return place;
    Extent size = config->cluster, within = extent_position(size, place % cluster_size(config));
    Extent cluster = extent_position(count_clusters(config), place / cluster_size(config));
    return flat_index(config->grid,
                      (Extent){cluster.x * size.x + within.x, cluster.y * size.y + within.y,
                               cluster.z * size.z + within.z});
}

uint64_t clustered_block_place(const LaunchConfig *config, uint64_t index) {
    if (cluster_size(config) == 1) return index;
    Extent size = config->cluster, at = extent_position(config->grid, index);
    Extent cluster = {at.x / size.x, at.y / size.y, at.z / size.z};
    return flat_index(count_clusters(config), cluster) * cluster_size(config) +
           flat_index(size, (Extent){at.x % size.x, at.y % size.y, at.z % size.z});
}

static uint64_t first_place(const Block *block) {
    const LaunchConfig *config = &block->launch->config;
    return clustered_block_place(config, block->index) / cluster_size(config) *
           cluster_size(config);
}

bool share_cluster(const Block *block, const Block *other) {
    return first_place(block) == first_place(other);
}

Block *find_cluster_block(const Block *block, unsigned rank, Misuse *why) {
    const Launch *launch = block->launch;
    uint64_t place = first_place(block) + rank;
    *why = MISUSE_CLUSTER_RANK;
    if (rank >= cluster_size(&launch->config)) return NULL;
    *why = place < launch->blocks_started ? MISUSE_BLOCK_ENDED : MISUSE_BLOCK_NOT_STARTED;
    uint64_t index = clustered_block_index(&launch->config, place);
    for (ptrdiff_t i = 0; i < arrlen(launch->resident); i++)
        if (launch->resident[i]->index == index) return launch->resident[i];
    return NULL;
}

// ---- The cluster's barrier. A thread arrives, and later waits until all that are live have.

static bool has_arrived(const Block *block) {
    for (unsigned i = 0; i < block->warp_count; i++)
        if (block->warps[i].live & ~block->warps[i].in_cluster_round) return false;
    return true;
}

void recount_cluster_barrier(Block *block) {
    Block *members[MAX_CLUSTER_BLOCKS];
    unsigned count = 0;
    if (!has_arrived(block)) return;
    for (unsigned rank = 0; rank < cluster_size(&block->launch->config); rank++) {
        Misuse why;
        Block *member = find_cluster_block(block, rank, &why);
        if (member ? !has_arrived(member) : why == MISUSE_BLOCK_NOT_STARTED) return;
        if (member) members[count++] = member;
    }
    for (unsigned i = 0; i < count; i++) {
        members[i]->cluster_rounds++;
        for (Warp *warp = members[i]->warps; warp < members[i]->warps + block->warp_count; warp++) {
            warp->in_cluster_round = 0;
            warp_retry(warp, OP_CLUSTER_BARRIER);
        }
    }
    block->launch->changes++;
}

static void notify(const Executor *executor, LaneMask lanes, bool arrives) {
    const Block *block = executor->warp->block;
    Rendezvous rendezvous = {actor_of(executor, lanes), arrives, false,
                             clustered_block_index(&block->launch->config, first_place(block)),
                             CLUSTER_BARRIER + (block->cluster_rounds + !arrives) % 2};
    NOTIFY(executor->launch->machine, rendezvous, &rendezvous);
}

void execute_cluster_barrier(Executor *executor) {
    Warp *warp = executor->warp;
    bool arrives = executor->instruction->variant == WARPSTEP_BARRIER_ARRIVE;
    LaneMask waiting = arrives ? 0 : executor->lanes & warp->in_cluster_round;
    if (waiting) warp_wait_at_partial_barrier(warp, pc_of(executor), waiting);
    if (waiting == executor->lanes) return;
    notify(executor, executor->lanes & ~waiting, arrives);
    warp_add_path(warp, pc_of(executor) + 1, executor->lanes & ~waiting);
    if (!arrives) return;
    warp->in_cluster_round |= executor->lanes;
    recount_cluster_barrier(warp->block);
}
