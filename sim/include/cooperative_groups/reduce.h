// Reductions over a tile or a coalesced group. Every member gets the result.
#pragma once
#include "scan.h"

namespace cooperative_groups {

template <unsigned Size, class Parent, class T, class Operation>
WARPSTEP_DEVICE T reduce(const thread_block_tile<Size, Parent> &tile, T value,
                         Operation operation) {
    if constexpr (Size > warpSize) {
        value = reduce(thread_block_tile<warpSize>(0, 1), value, operation);
        return tile.__combine_warps(value, 0, 0, Size / warpSize, operation);
    } else {
        for (unsigned distance = Size / 2; distance > 0; distance /= 2)
            value = operation(value, tile.shfl_xor(value, distance));
        return value;
    }
}

template <class T, class Operation>
WARPSTEP_DEVICE T reduce(const coalesced_group &group, T value, Operation operation) {
    // The order of a sum of floats matters, and a whole warp adds in a tile's order.
    if (group.size() == warpSize)
        return reduce(thread_block_tile<warpSize>(0, 1), value, operation);
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

template <class Group, class Atomic, class T, class Operation>
WARPSTEP_DEVICE void reduce_update_async(const Group &group, Atomic &&atomic, T value,
                                         Operation operation) {
    T total = reduce(group, value, operation);
    if (group.thread_rank() == 0) __update(atomic, total, operation);
}

template <class Group, class T, class Operation>
WARPSTEP_DEVICE void reduce_store_async(const Group &group, T *destination,
                                        __warpstep::same<T> value, Operation operation) {
    T total = reduce(group, value, operation);
    if (group.thread_rank() == 0) *destination = total;
}

} // namespace cooperative_groups
