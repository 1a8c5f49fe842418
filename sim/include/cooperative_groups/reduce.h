// Reductions over a tile or a coalesced group. Every member gets the result.
#pragma once
#include "scan.h"

namespace cooperative_groups {

template <unsigned Size, class Parent, class T, class Operation>
WARPSTEP_DEVICE T reduce(const thread_block_tile<Size, Parent> &tile, T value,
                         Operation operation) {
    for (unsigned distance = Size / 2; distance > 0; distance /= 2)
        value = operation(value, tile.shfl_xor(value, distance));
    return value;
}

template <class T, class Operation>
WARPSTEP_DEVICE T reduce(const coalesced_group &group, T value, Operation operation) {
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

} // namespace cooperative_groups
