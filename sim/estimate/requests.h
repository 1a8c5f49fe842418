// What one request of a warp costs: in shared memory's banks, and on its way through L1 and L2.
#ifndef SIM_ESTIMATE_REQUESTS_H
#define SIM_ESTIMATE_REQUESTS_H

#include "sim/estimate/profile.h"

// Blocks are sampled in squares: a block, the one to its right, the one below, and the fourth. What
// each needs that the earlier ones have not fetched is what every block in its position needs.
typedef enum { CORNER_FIRST, CORNER_RIGHT, CORNER_BELOW, CORNER_LAST, CORNER_COUNT } Corner;

// All that one instruction of a warp asks of one object.
typedef struct {
    const Access *access;
    const MachineInstruction *decoded;
    const uint32_t *offsets; // by lane
    unsigned size;
    double *demand; // by Unit: what it costs is added here
    ProfileCounts *counts;
} WarpRequest;

// shared.c. Each returns the request's latency.
enum { RECENT_WORDS = 1024 };
typedef struct {
    uint16_t updates[RECENT_WORDS]; // by word, in the block's last few float atomics
    unsigned requests;
} RecentAtomics;

double serve_shared(const WarpRequest *request, RecentAtomics *recent);
double serve_constant(const WarpRequest *request);
double serve_local(const WarpRequest *request);
unsigned count_addresses(const uint32_t *offsets, LaneMask lanes);
// The most lanes that use one address.
unsigned most_at_one_address(const uint32_t *offsets, LaneMask lanes);

// global.c
typedef struct Traffic Traffic;

Traffic *traffic_create(unsigned resident, uint64_t blocks, unsigned shared_bytes);
void traffic_free(Traffic *traffic);
void traffic_start_block(Traffic *traffic, Corner corner);
Cycles serve_global(Traffic *traffic, const WarpRequest *request);
unsigned traffic_squares(const Traffic *traffic);
// The cycles of the busiest queue of atomics, summed over the sample.
double traffic_hot_atomics(const Traffic *traffic);
// If blocks wait for one another: the cycles that each adds to the chain, and that each waits.
typedef struct {
    double link, wait;
} Chain;
Chain traffic_chain(const Traffic *traffic);
// An stb_ds array. `weights` is how many of the launch's blocks each corner stands for.
WorkingSet *traffic_working_sets(const Traffic *traffic, const double weights[CORNER_COUNT]);

#endif
