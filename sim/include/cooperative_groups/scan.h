// Scans over a tile or a coalesced group, and the operations that they and reduce() take.
#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {

#define WARPSTEP_OPERATION(name, value)                                                            \
    template <class T> struct name {                                                               \
        WARPSTEP_DEVICE T operator()(T a, T b) const { return value; }                             \
    };
WARPSTEP_OPERATION(plus, a + b)
WARPSTEP_OPERATION(bit_and, a &b)
WARPSTEP_OPERATION(bit_or, a | b)
WARPSTEP_OPERATION(bit_xor, a ^ b)
// Unlike their namesakes in std, these two give the value that wins.
WARPSTEP_OPERATION(less, __warpstep::select(b < a, b, a))
WARPSTEP_OPERATION(greater, __warpstep::select(a < b, b, a))

template <class Group, class T, class Operation = plus<T>>
WARPSTEP_DEVICE T inclusive_scan(const Group &group, T value, Operation operation = {}) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        T below = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance) value = operation(value, below);
    }
    return value;
}

template <class Group, class T, class Operation = plus<T>>
WARPSTEP_DEVICE T exclusive_scan(const Group &group, T value, Operation operation = {}) {
    T below = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? T{} : below;
}

} // namespace cooperative_groups
