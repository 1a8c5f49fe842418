// Scans over a tile or a coalesced group, and the operations that they and reduce() take.
#pragma once
#include "../cooperative_groups.h"
#include <cuda/atomic>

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

template <class Group, class T, class Operation>
WARPSTEP_DEVICE T __scan_lanes(const Group &group, T value, Operation operation) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        T below = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance) value = operation(value, below);
    }
    return value;
}

template <class Tile, class T, class Operation>
WARPSTEP_DEVICE T __scan_warps(const Tile &tile, T value, Operation operation) {
    unsigned warp = tile.thread_rank() / warpSize;
    value = __scan_lanes(__tile<warpSize>(0, 1), value, operation);
    T before = tile.__combine_warps(value, warpSize - 1, 0, warp, operation);
    return warp ? operation(before, value) : value;
}

// The value of the member before the caller.
template <class T> WARPSTEP_DEVICE T __below(const coalesced_group &group, T value) {
    return group.shfl_up(value, 1);
}

template <unsigned Size, class T>
WARPSTEP_DEVICE T __below(const __tile<Size, true> &tile, T value) {
    unsigned warp = tile.thread_rank() / warpSize;
    T within = __tile<warpSize>(0, 1).shfl_up(value, 1);
    T across = tile.__combine_warps(value, warpSize - 1, warp - (warp > 0), warp,
                                    [](T a, T) { return a; });
    return __warpstep::lane() ? within : across;
}

template <class Group, class T, class Operation = plus<T>>
WARPSTEP_DEVICE T inclusive_scan(const Group &group, T value, Operation operation = {}) {
    if constexpr (__is_base_of(coalesced_group, Group))
        return __scan_lanes(group, value, operation);
    else
        return __scan_warps(group, value, operation);
}

template <class Group, class T, class Operation = plus<T>>
WARPSTEP_DEVICE T exclusive_scan(const Group &group, T value, Operation operation = {}) {
    T below = __below(group, inclusive_scan(group, value, operation));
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
    T inclusive = inclusive_scan(group, value, operation), below = __below(group, inclusive);
    T before = __update_once(group, atomic, inclusive, operation);
    return operation(before, group.thread_rank() == 0 ? T{} : below);
}

} // namespace cooperative_groups
