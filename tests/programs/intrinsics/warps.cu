// Shuffles with lanes that are out of range, votes, and cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;
#define TILE(size) cg::tiled_partition<size>(cg::this_thread_block())
#define SOME cg::labeled_partition(TILE(32), i & 3)

// clang-format off
#define CASES(EXACT, CLOSE) \
    EXACT(__shfl_sync(~0u, lane, uniform, 32)) EXACT(__shfl_sync(~0u, lane, uniform, 8)) \
    EXACT(__shfl_sync(~0u, lane, uniform, 1)) EXACT(__shfl_sync(~0u, l, i, 16)) \
    EXACT(__shfl_sync(~0u, lane, uniform, 0)) EXACT(__shfl_sync(~0u, lane, uniform, 3)) \
    EXACT(__shfl_sync(~0u, lane, uniform, 64)) EXACT(__shfl_up_sync(~0u, lane, uniform, 32)) \
    EXACT(__shfl_up_sync(~0u, lane, uniform, 8)) EXACT(__shfl_up_sync(~0u, lane, uniform, 1)) \
    EXACT(__shfl_up_sync(~0u, l, i, 16)) EXACT(__shfl_up_sync(~0u, lane, uniform, 0)) \
    EXACT(__shfl_up_sync(~0u, lane, uniform, 3)) EXACT(__shfl_up_sync(~0u, lane, uniform, 64)) \
    EXACT(__shfl_down_sync(~0u, lane, uniform, 32)) \
    EXACT(__shfl_down_sync(~0u, lane, uniform, 8)) EXACT(__shfl_down_sync(~0u, lane, uniform, 1)) \
    EXACT(__shfl_down_sync(~0u, l, i, 16)) EXACT(__shfl_down_sync(~0u, lane, uniform, 0)) \
    EXACT(__shfl_down_sync(~0u, lane, uniform, 3)) \
    EXACT(__shfl_down_sync(~0u, lane, uniform, 64)) \
    EXACT(__shfl_xor_sync(~0u, lane, uniform, 32)) EXACT(__shfl_xor_sync(~0u, lane, uniform, 8)) \
    EXACT(__shfl_xor_sync(~0u, lane, uniform, 1)) EXACT(__shfl_xor_sync(~0u, l, i, 16)) \
    EXACT(__shfl_xor_sync(~0u, lane, uniform, 0)) EXACT(__shfl_xor_sync(~0u, lane, uniform, 3)) \
    EXACT(__shfl_xor_sync(~0u, lane, uniform, 64)) EXACT(__shfl_sync(~0u, d, lane + 3)) \
    EXACT(__shfl_up_sync(~0u, x, 1)) EXACT(__ballot_sync(~0u, i & 2)) \
    EXACT(__any_sync(~0u, j == 5)) EXACT(__all_sync(~0u, j)) EXACT(__uni_sync(~0u, j & 1)) \
    EXACT(__match_any_sync(~0u, i & 3)) EXACT(__match_any_sync(~0u, x)) \
    EXACT(__match_any_sync(~0u, l >> 33)) EXACT(__match_all_sync(~0u, j & 1, (int *)cell)) \
    EXACT(*(int *)cell) EXACT(__ballot_sync(0xffu << (lane & 24), i & 1)) \
    EXACT(__reduce_add_sync(~0u, i + j)) EXACT(__reduce_min_sync(~0u, i ^ j)) \
    EXACT(__reduce_max_sync(~0u, u ^ v)) EXACT(__reduce_and_sync(~0u, u | v)) \
    EXACT(__reduce_or_sync(~0u, u & v)) EXACT(__reduce_xor_sync(0xfu << (lane & 28), u)) \
    EXACT(__syncthreads_count(i & 1)) EXACT(__syncthreads_and(j)) EXACT(__syncthreads_or(j == 5)) \
    EXACT(cg::this_grid().thread_rank()) EXACT(TILE(8).thread_rank()) \
    EXACT(TILE(8).meta_group_rank()) EXACT(TILE(8).meta_group_size()) \
    EXACT(cg::tiled_partition<4>(TILE(16)).meta_group_rank()) EXACT(TILE(8).shfl(i, j)) \
    EXACT(TILE(8).shfl_down(l, 3)) EXACT(TILE(4).shfl_xor(make_int3(i, j, k), 1).z) \
    EXACT(TILE(8).ballot(i & 1)) EXACT(TILE(4).all(i > 0)) EXACT(TILE(16).match_any(i & 3)) \
    EXACT(cg::reduce(TILE(32), i, cg::plus<int>())) \
    EXACT(cg::reduce(TILE(8), l, cg::less<long long>())) \
    EXACT(cg::reduce(TILE(16), 0.1f * lane, cg::plus<float>())) \
    EXACT(cg::inclusive_scan(TILE(8), u)) \
    EXACT(cg::exclusive_scan(TILE(32), u, cg::bit_xor<unsigned>())) \
    EXACT(cg::tiled_partition(cg::this_thread_block(), 4).thread_rank()) \
    EXACT(cg::tiled_partition(cg::this_thread_block(), 4).size()) EXACT(SOME.size()) \
    EXACT(SOME.thread_rank()) EXACT(SOME.meta_group_rank()) EXACT(SOME.meta_group_size()) \
    EXACT(SOME.shfl_up(lane, 2)) EXACT(SOME.shfl_down(lane, 2)) \
    EXACT(SOME.ballot(lane & 1)) EXACT(SOME.match_any(lane & 4)) \
    EXACT(cg::reduce(SOME, i, cg::greater<int>())) EXACT(cg::exclusive_scan(SOME, lane)) \
    EXACT(cg::tiled_partition(SOME, 4).size()) EXACT(cg::tiled_partition(SOME, 4).shfl(lane, 0)) \
    EXACT(cg::binary_partition(TILE(32), i > 9).thread_rank()) \
    EXACT(cg::binary_partition(TILE(32), i > 9).meta_group_rank())
// clang-format on
#include "parts/probe.h"
