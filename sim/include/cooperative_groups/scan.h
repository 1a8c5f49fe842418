// Scans over a tile or a coalesced group, and the operations that they and reduce() take.
#pragma once
#include "../cooperative_groups.h"
#include "../cuda/atomic"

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

// Applies an operation to a cuda::atomic or cuda::atomic_ref, and gives the value before.
#define WARPSTEP_UPDATE(name, fetch)                                                               \
    template <class Atomic, class T>                                                               \
    WARPSTEP_DEVICE T __update(Atomic &atomic, __warpstep::same<T> value, name<T>) {               \
        return atomic.fetch(value, cuda::memory_order_relaxed);                                    \
    }
WARPSTEP_UPDATE(plus, fetch_add)
WARPSTEP_UPDATE(bit_and, fetch_and)
WARPSTEP_UPDATE(bit_or, fetch_or)
WARPSTEP_UPDATE(bit_xor, fetch_xor)
WARPSTEP_UPDATE(less, fetch_min)
WARPSTEP_UPDATE(greater, fetch_max)

// The last member adds the group's total to the atomic, and all get the value before.
template <class Group, class Atomic, class T, class Operation>
WARPSTEP_DEVICE T __update_once(const Group &group, Atomic &atomic, T inclusive,
                                Operation operation) {
    T before{};
    if (group.thread_rank() == group.size() - 1) before = __update(atomic, inclusive, operation);
    return group.shfl(before, group.size() - 1);
}

template <class Group, class Atomic, class T, class Operation = plus<T>>
WARPSTEP_DEVICE T inclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                        Operation operation = {}) {
    T inclusive = inclusive_scan(group, value, operation);
    return operation(__update_once(group, atomic, inclusive, operation), inclusive);
}

template <class Group, class Atomic, class T, class Operation = plus<T>>
WARPSTEP_DEVICE T exclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                        Operation operation = {}) {
    T inclusive = inclusive_scan(group, value, operation), below = group.shfl_up(inclusive, 1);
    T before = __update_once(group, atomic, inclusive, operation);
    return operation(before, group.thread_rank() == 0 ? T{} : below);
}

} // namespace cooperative_groups
