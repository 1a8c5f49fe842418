// Cooperative groups: names for the grid, a cluster, the block and parts of a block.
#pragma once
#include "cuda_runtime.h"

namespace cooperative_groups {

using __warpstep::lanes;

// Any group, for code that learns only at run time which kind it has.
class thread_group {
  public:
    WARPSTEP_DEVICE void sync() const;
    WARPSTEP_DEVICE unsigned long long thread_rank() const;
    WARPSTEP_DEVICE unsigned long long num_threads() const;
    WARPSTEP_DEVICE unsigned long long size() const { return num_threads(); }

    enum kind { GRID, CLUSTER, BLOCK, WARPS, LANES } __kind;
    lanes __members; // of the caller's warp
    unsigned __size; // of a tile of several warps

    WARPSTEP_DEVICE thread_group(kind which, lanes members, unsigned size = 0)
        : __kind(which), __members(members), __size(size) {}
};

// A barrier in two halves. Doing all of it in the second keeps every promise that it makes.
#define WARPSTEP_SPLIT_BARRIER                                                                     \
    struct arrival_token {};                                                                       \
    static WARPSTEP_DEVICE arrival_token barrier_arrive() { return {}; }                           \
    static WARPSTEP_DEVICE void barrier_wait(arrival_token &&) { sync(); }

class thread_block : public thread_group {
  public:
    WARPSTEP_DEVICE thread_block() : thread_group(BLOCK, ~lanes()) {}
    static WARPSTEP_DEVICE void sync() { __syncthreads(); }
    WARPSTEP_SPLIT_BARRIER
    static WARPSTEP_DEVICE unsigned thread_rank() {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    static WARPSTEP_DEVICE unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static WARPSTEP_DEVICE unsigned size() { return num_threads(); }
    static WARPSTEP_DEVICE dim3 group_index() { return blockIdx; }
    static WARPSTEP_DEVICE dim3 thread_index() { return threadIdx; }
    static WARPSTEP_DEVICE dim3 dim_threads() { return blockDim; }
    static WARPSTEP_DEVICE dim3 group_dim() { return blockDim; }
};

class grid_group : public thread_group {
  public:
    WARPSTEP_DEVICE grid_group() : thread_group(GRID, ~lanes()) {}
    static WARPSTEP_DEVICE bool is_valid() { return __warpstep_special(WARPSTEP_IS_COOPERATIVE); }
    static WARPSTEP_DEVICE void sync() { __warpstep_grid_barrier(); }
    WARPSTEP_SPLIT_BARRIER
    static WARPSTEP_DEVICE dim3 dim_clusters() { return __clusterGridDimInClusters(); }
    static WARPSTEP_DEVICE dim3 cluster_index() { return __clusterIdx(); }
    static WARPSTEP_DEVICE unsigned long long num_clusters() {
        return num_blocks() / __clusterSizeInBlocks();
    }
    static WARPSTEP_DEVICE unsigned long long cluster_rank() {
        dim3 at = cluster_index(), size = dim_clusters();
        return ((unsigned long long)at.z * size.y + at.y) * size.x + at.x;
    }
    static WARPSTEP_DEVICE unsigned long long block_rank() {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static WARPSTEP_DEVICE unsigned long long num_blocks() {
        return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
    }
    static WARPSTEP_DEVICE unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static WARPSTEP_DEVICE unsigned long long num_threads() {
        return num_blocks() * thread_block::size();
    }
    static WARPSTEP_DEVICE unsigned long long size() { return num_threads(); }
    static WARPSTEP_DEVICE dim3 block_index() { return blockIdx; }
    static WARPSTEP_DEVICE dim3 dim_blocks() { return gridDim; }
    static WARPSTEP_DEVICE dim3 group_dim() { return gridDim; }
    static WARPSTEP_DEVICE dim3 dim_threads() {
        return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
    }
    static WARPSTEP_DEVICE dim3 thread_index() {
        return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z};
    }
};

// Blocks that are resident together, and can use one another's shared memory.
class cluster_group : public thread_group {
  public:
    struct arrival_token {};
    WARPSTEP_DEVICE cluster_group() : thread_group(CLUSTER, ~lanes()) {}
    static WARPSTEP_DEVICE arrival_token barrier_arrive() {
        return __cluster_barrier_arrive(), arrival_token{};
    }
    static WARPSTEP_DEVICE void barrier_wait(arrival_token && = {}) { __cluster_barrier_wait(); }
    static WARPSTEP_DEVICE void sync() { barrier_wait(barrier_arrive()); }
    static WARPSTEP_DEVICE unsigned block_rank() { return __clusterRelativeBlockRank(); }
    static WARPSTEP_DEVICE unsigned num_blocks() { return __clusterSizeInBlocks(); }
    static WARPSTEP_DEVICE unsigned thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static WARPSTEP_DEVICE unsigned num_threads() { return num_blocks() * thread_block::size(); }
    static WARPSTEP_DEVICE unsigned size() { return num_threads(); }
    static WARPSTEP_DEVICE dim3 block_index() { return __clusterRelativeBlockIdx(); }
    static WARPSTEP_DEVICE dim3 dim_blocks() { return __clusterDim(); }
    static WARPSTEP_DEVICE dim3 thread_index() {
        dim3 at = block_index();
        return {at.x * blockDim.x + threadIdx.x, at.y * blockDim.y + threadIdx.y,
                at.z * blockDim.z + threadIdx.z};
    }
    static WARPSTEP_DEVICE dim3 dim_threads() {
        dim3 size = dim_blocks();
        return {size.x * blockDim.x, size.y * blockDim.y, size.z * blockDim.z};
    }
    static WARPSTEP_DEVICE unsigned query_shared_rank(const void *pointer) {
        return __cluster_query_shared_rank(pointer);
    }
    template <class T> static WARPSTEP_DEVICE T *map_shared_rank(T *pointer, int rank) {
        return (T *)__cluster_map_shared_rank((const void *)pointer, rank);
    }
};

// Any lanes of one warp. Their ranks follow the order of the lanes.
class coalesced_group : public thread_group {
  public:
    WARPSTEP_DEVICE explicit coalesced_group(lanes members, unsigned rank = 0, unsigned count = 1)
        : thread_group(LANES, members), meta_rank(rank), meta_size(count) {}
    WARPSTEP_DEVICE void sync() const { __syncwarp(__members); }
    WARPSTEP_DEVICE unsigned thread_rank() const { return rank_of(__warpstep::lane()); }
    WARPSTEP_DEVICE unsigned num_threads() const { return __popcll(__members); }
    WARPSTEP_DEVICE unsigned size() const { return num_threads(); }
    WARPSTEP_DEVICE unsigned meta_group_rank() const { return meta_rank; }
    WARPSTEP_DEVICE unsigned meta_group_size() const { return meta_size; }

    template <class T> WARPSTEP_DEVICE T shfl(T value, unsigned rank) const {
        return move<WARPSTEP_SHUFFLE_INDEX>(value, lane_of(rank % size()), warpSize);
    }
    template <class T> WARPSTEP_DEVICE T shfl_up(T value, unsigned delta) const {
        unsigned rank = thread_rank();
        return shfl(value, rank - delta * (delta <= rank));
    }
    template <class T> WARPSTEP_DEVICE T shfl_down(T value, unsigned delta) const {
        unsigned rank = thread_rank();
        return shfl(value, rank + delta * (delta < size() - rank));
    }
    WARPSTEP_DEVICE int any(int predicate) const { return __any_sync(__members, predicate); }
    WARPSTEP_DEVICE int all(int predicate) const { return __all_sync(__members, predicate); }
    WARPSTEP_DEVICE lanes ballot(int predicate) const {
        return by_rank(__ballot_sync(__members, predicate));
    }
    template <class T> WARPSTEP_DEVICE lanes match_any(T value) const {
        return by_rank(__match_any_sync(__members, value));
    }
    template <class T> WARPSTEP_DEVICE lanes match_all(T value, int &all) const {
        return by_rank(__match_all_sync(__members, value, &all));
    }

  protected:
    // A value of any size crosses in pieces of up to eight bytes.
    template <int collective, class T, int offset = 0>
    WARPSTEP_DEVICE T move(T value, int selector, int width) const {
        if constexpr (offset == sizeof(T)) {
            return value;
        } else {
            using Piece = typename __warpstep::unsigned_of<(alignof(T) < 8 ? alignof(T) : 8)>::type;
            Piece *piece = (Piece *)((char *)&value + offset);
            *piece = __warpstep::shuffle<collective>(__members, *piece, selector, width);
            return move<collective, T, offset + sizeof(Piece)>(value, selector, width);
        }
    }

  private:
    unsigned meta_rank, meta_size;

    WARPSTEP_DEVICE unsigned rank_of(unsigned lane) const {
        return __popcll(__members & ((1ull << lane) - 1));
    }
    WARPSTEP_DEVICE unsigned lane_of(unsigned rank) const {
        return __warpstep_nth_set_bit(__members, rank);
    }
    WARPSTEP_DEVICE lanes by_rank(lanes set) const {
        return (lanes)__warpstep_gather_bits(set, __members);
    }
};

// `Size` neighbouring lanes.
template <unsigned Size, bool is_wide = (Size > warpSize)> class __tile : public coalesced_group {
  public:
    WARPSTEP_DEVICE __tile(unsigned rank, unsigned count)
        : coalesced_group(~lanes() >> (warpSize - Size) << (__warpstep::lane() & -Size), rank,
                          count) {}
    static WARPSTEP_DEVICE unsigned thread_rank() { return __warpstep::lane() & (Size - 1); }
    static WARPSTEP_DEVICE constexpr unsigned num_threads() { return Size; }
    static WARPSTEP_DEVICE constexpr unsigned size() { return Size; }

    template <class T> WARPSTEP_DEVICE T shfl(T value, int rank) const {
        return move<WARPSTEP_SHUFFLE_INDEX>(value, rank, Size);
    }
    template <class T> WARPSTEP_DEVICE T shfl_up(T value, unsigned delta) const {
        return move<WARPSTEP_SHUFFLE_UP>(value, delta, Size);
    }
    template <class T> WARPSTEP_DEVICE T shfl_down(T value, unsigned delta) const {
        return move<WARPSTEP_SHUFFLE_DOWN>(value, delta, Size);
    }
    template <class T> WARPSTEP_DEVICE T shfl_xor(T value, unsigned bits) const {
        return move<WARPSTEP_SHUFFLE_XOR>(value, bits, Size);
    }
};

// Each tile of each size has a named barrier of its own, after the program's 16.
WARPSTEP_DEVICE unsigned __sync_warps(unsigned size, bool predicate = false) {
    unsigned number = 16 + (1024 + thread_block::thread_rank()) / size;
    return __warpstep_named_barrier(WARPSTEP_BARRIER_TILE, number, size, predicate);
}

// Through this, the warps of a tile pass values of up to 32 bytes.
WARPSTEP_DEVICE void *__warp_slot(unsigned warp) {
    __shared__ __align__(16) char tile_scratch[32][32];
    return tile_scratch[warp];
}

// `Size` threads, in neighbouring warps.
template <unsigned Size> class __tile<Size, true> : public thread_group {
    unsigned meta_rank, meta_size;

  public:
    WARPSTEP_DEVICE __tile(unsigned rank, unsigned count)
        : thread_group(WARPS, ~lanes(), Size), meta_rank(rank), meta_size(count) {}
    static WARPSTEP_DEVICE void sync() { __sync_warps(Size); }
    static WARPSTEP_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % Size; }
    static WARPSTEP_DEVICE constexpr unsigned num_threads() { return Size; }
    static WARPSTEP_DEVICE constexpr unsigned size() { return Size; }
    WARPSTEP_DEVICE unsigned meta_group_rank() const { return meta_rank; }
    WARPSTEP_DEVICE unsigned meta_group_size() const { return meta_size; }
    static WARPSTEP_DEVICE int any(int predicate) { return __sync_warps(Size, predicate) != 0; }
    static WARPSTEP_DEVICE int all(int predicate) { return __sync_warps(Size, !predicate) == 0; }

    // One lane of each warp offers a value. Each thread gets those of the warps from `first` up to,
    // but without, `end`, combined in order; if there are none, it keeps its own.
    template <class T, class Operation>
    static WARPSTEP_DEVICE T __combine_warps(T value, unsigned lane, unsigned first, unsigned end,
                                             Operation operation) {
        static_assert(sizeof(T) <= 32, "a tile of several warps passes values of up to 32 bytes");
        unsigned own = thread_block::thread_rank() / warpSize, base = own & -(Size / warpSize);
        if (__warpstep::lane() == lane) *(T *)__warp_slot(own) = value;
        sync();
        if (first < end) value = *(T *)__warp_slot(base + first);
        for (unsigned warp = first + 1; warp < end; warp++)
            value = operation(value, *(T *)__warp_slot(base + warp));
        sync();
        return value;
    }
    template <class T> static WARPSTEP_DEVICE T shfl(T value, unsigned rank) {
        unsigned warp = rank % Size / warpSize;
        return __combine_warps(value, rank % warpSize, warp, warp + 1, [](T a, T) { return a; });
    }
};

template <unsigned Size, class Parent = void> class thread_block_tile : public __tile<Size> {
    static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                  "a tile's size must be a power of two, up to 1024");

  public:
    WARPSTEP_DEVICE thread_block_tile(unsigned rank, unsigned count) : __tile<Size>(rank, count) {}
    template <class Other>
    WARPSTEP_DEVICE thread_block_tile(const thread_block_tile<Size, Other> &tile)
        : __tile<Size>(tile) {}
};

// GPUs before compute capability 8.0 needed the program to give wide tiles this much shared memory.
template <unsigned MostThreads = 1024> struct block_tile_memory {};

#define WARPSTEP_BY_KIND(call, of_warps)                                                           \
    if (__kind == LANES) return coalesced_group(__members).call;                                   \
    if (__kind == WARPS) return of_warps;                                                          \
    if (__kind == CLUSTER) return cluster_group::call;                                             \
    if (__kind == BLOCK) return thread_block::call;                                                \
    return grid_group::call
WARPSTEP_DEVICE void thread_group::sync() const {
    WARPSTEP_BY_KIND(sync(), (void)__sync_warps(__size));
}
WARPSTEP_DEVICE unsigned long long thread_group::thread_rank() const {
    WARPSTEP_BY_KIND(thread_rank(), thread_block::thread_rank() % __size);
}
WARPSTEP_DEVICE unsigned long long thread_group::num_threads() const {
    WARPSTEP_BY_KIND(size(), __size);
}

WARPSTEP_DEVICE grid_group this_grid() { return {}; }
WARPSTEP_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned MostThreads>
WARPSTEP_DEVICE thread_block this_thread_block(block_tile_memory<MostThreads> &) {
    return {};
}
WARPSTEP_DEVICE cluster_group this_cluster() { return {}; }
WARPSTEP_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }
WARPSTEP_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent>
WARPSTEP_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    return {(unsigned)parent.thread_rank() / Size, ((unsigned)parent.size() + Size - 1) / Size};
}

WARPSTEP_DEVICE coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
    if (!size || size > warpSize || size & (size - 1))
        __warpstep_assert_failed("a tile's size is a power of two, and at most a warp");
    lanes all = parent.__members;
    unsigned first = coalesced_group(all).thread_rank() / size * size;
    // From the lane of that rank up to, but without, the next tile's first lane.
    lanes from = (lanes)(~0ull << __warpstep_nth_set_bit(all, first));
    unsigned end = __warpstep_nth_set_bit(all, first + size);
    lanes beyond = __warpstep::select<lanes>(end < 64, (lanes)(~0ull << end % 64), 0);
    return coalesced_group(all & from & ~beyond, (unsigned)parent.thread_rank() / size,
                           ((unsigned)parent.size() + size - 1) / size);
}

template <class Label>
WARPSTEP_DEVICE coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
    lanes members =
        (lanes)__warpstep::meet<WARPSTEP_MATCH_ANY>(parent.__members, __warpstep::to_bits(label));
    lanes first = members & -members;
    lanes leaders = __ballot_sync(parent.__members, first >> __warpstep::lane() == 1);
    return coalesced_group(members, __popcll(leaders & (first - 1)), __popcll(leaders));
}

WARPSTEP_DEVICE coalesced_group binary_partition(const coalesced_group &parent, bool predicate) {
    lanes members = __match_any_sync(parent.__members, (int)predicate);
    bool is_split = members != parent.__members;
    return coalesced_group(members, predicate & is_split, 1 + is_split);
}

WARPSTEP_DEVICE coalesced_group labeled_partition(const coalesced_group &parent, bool label) {
    return binary_partition(parent, label);
}

template <class Group> WARPSTEP_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> WARPSTEP_DEVICE void synchronize(const Group &group) { group.sync(); }
template <class Group> WARPSTEP_DEVICE auto thread_rank(const Group &group) {
    return group.thread_rank();
}
template <class Group> WARPSTEP_DEVICE auto group_size(const Group &group) { return group.size(); }

template <class Group, class Function, class... Arguments>
WARPSTEP_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
WARPSTEP_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function,
                                          Arguments &&...arguments) {
    decltype(function(static_cast<Arguments &&>(arguments)...)) result{};
    if (group.thread_rank() == 0) result = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}

} // namespace cooperative_groups
