// Forced in front of every source that is built for recording. It turns each barrier into
// barrier, copy, barrier. That adds no ordering that the source lacks, but it does change timing.
#pragma once

#include <cuda_runtime.h>

#include "log.h"

// Each source has device variables of its own, so each tells hooks.cu how to reach its log.
using warpstep_log_setter = void (*)(warpstep_log log, cudaStream_t stream);
bool warpstep_add_source(warpstep_log_setter setter);

static __device__ warpstep_log warpstep_current_log;
static __global__ void warpstep_set_log(warpstep_log log) { warpstep_current_log = log; }
static void warpstep_enqueue_log(warpstep_log log, cudaStream_t stream) {
    warpstep_set_log<<<1, 1, 0, stream>>>(log);
}
[[maybe_unused]] static const bool warpstep_source_added =
    warpstep_add_source(warpstep_enqueue_log);

// A grid that a kernel launches finds its parent's log in place, and must leave it alone. The
// parent is always the first to ask, because each of its threads does so as it starts.
static __device__ inline bool warpstep_claim_log([[maybe_unused]] const warpstep_log &log) {
#ifdef __CUDACC_RDC__
    if (!log.block_count) return false;
    unsigned long long grid;
    asm("mov.u64 %0, %%gridid;" : "=l"(grid));
    grid = grid * 2 + 1; // never 0
    volatile unsigned long long *owner = &reinterpret_cast<warpstep_block_log *>(log.blocks)->grid;
    if (!*owner) atomicCAS(const_cast<unsigned long long *>(owner), 0ull, grid);
    return *owner == grid;
#else
    return true;
#endif
}

// Null for a block that is not recorded. All of a block's threads get the same answer.
static __device__ inline warpstep_block_log *warpstep_this_block() {
    const warpstep_log &log = warpstep_current_log;
    uint64_t block = blockIdx.x + gridDim.x * (blockIdx.y + (uint64_t)gridDim.y * blockIdx.z);
    if (block >= log.block_count || !warpstep_claim_log(log)) return nullptr;
    return reinterpret_cast<warpstep_block_log *>(log.blocks + block * log.block_size);
}

// Any thread may be the first, or the only one, to pass a declaration.
static __device__ inline void warpstep_add_array(const volatile void *array, uint32_t size,
                                                 uint32_t name, uint32_t line) {
    warpstep_block_log *block = warpstep_this_block();
    auto address = reinterpret_cast<unsigned long long>(array);
    for (int i = 0; block && i < WARPSTEP_MAX_ARRAYS; i++) {
        warpstep_array &slot = block->arrays[i];
        unsigned long long holder = atomicCAS(&slot.address, 0ull, address);
        if (holder == 0) slot.name = name, slot.line = line, slot.size = size;
        if (holder == 0 || holder == address) return;
    }
}

// Every `extern __shared__` array of a kernel starts at this one's address.
extern __shared__ __attribute__((aligned(16))) unsigned char warpstep_dynamic_shared[];

// Runs just after a barrier. Thread 0 may have returned, so whichever comes first does the copy.
static __device__ inline int warpstep_after_barrier(int result, uint32_t line) {
    warpstep_block_log *block = warpstep_this_block();
    if (!block) return result;
    bool copies = atomicExch(&block->busy, 1u) == 0;
    if (copies) warpstep_copy_arrays(&warpstep_current_log, block, warpstep_dynamic_shared, line);
    __syncthreads();
    if (copies) atomicExch(&block->busy, 0u);
    return result;
}

// NVIDIA builds grid.sync() from block barriers, which are not the program's own.
static __device__ inline bool warpstep_is_in_grid_sync(const char *function) {
    for (const char *start = "sync_grids"; *start; start++)
        if (*function++ != *start) return false;
    return true;
}

static __device__ inline void warpstep_barrier(uint32_t line, const char *function) {
    __syncthreads();
    if (!warpstep_is_in_grid_sync(function)) warpstep_after_barrier(0, line);
}

// No statement can follow a declaration at file scope. It is followed by an overload instead,
// which adds the array and calls the overload before it. A call with the highest rank picks the
// last overload in sight, and so adds them all.
template <int Rank> struct warpstep_rank : warpstep_rank<Rank - 1> {};
template <> struct warpstep_rank<0> {};
static __device__ inline void warpstep_add_outer_arrays(warpstep_rank<0>) {}
#define WARPSTEP_OUTER_OVERLOAD(array, name, rank)                                                 \
    static __device__ inline void warpstep_add_outer_arrays(warpstep_rank<rank + 1>) {             \
        WARPSTEP_SHARED(array, name)                                                               \
        warpstep_add_outer_arrays(warpstep_rank<rank>());                                          \
    }
#define WARPSTEP_ADD_OUTER_ARRAYS warpstep_add_outer_arrays(warpstep_rank<WARPSTEP_MAX_ARRAYS>())

// The instrumenter inserts these three.
#define WARPSTEP_SHARED(array, name) warpstep_add_array(&array, sizeof array, name, __LINE__);
#define WARPSTEP_OUTER_SHARED(array, name) WARPSTEP_OUTER_OVERLOAD(array, name, __COUNTER__)
#define WARPSTEP_KERNEL warpstep_claim_log(warpstep_current_log), WARPSTEP_ADD_OUTER_ARRAYS;

// A macro's own name is not expanded again inside it, so these reach the real barriers.
#define WARPSTEP_LINE (WARPSTEP_ADD_OUTER_ARRAYS, __LINE__)
#define __syncthreads() warpstep_barrier(WARPSTEP_LINE, __func__)
#define __barrier_sync(id) __syncthreads() // cooperative groups' block.sync()
#define __syncthreads_count(...) warpstep_after_barrier(__syncthreads_count(__VA_ARGS__), __LINE__)
#define __syncthreads_and(...) warpstep_after_barrier(__syncthreads_and(__VA_ARGS__), __LINE__)
#define __syncthreads_or(...) warpstep_after_barrier(__syncthreads_or(__VA_ARGS__), __LINE__)
