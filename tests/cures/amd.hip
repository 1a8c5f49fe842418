// What hipcc refuses, or an AMD GPU with 64 lanes gets wrong.
#include <hip/hip_runtime.h>

#include "cases.cuh"

#define ALL_32 0xffffffff
__global__ void masked(int *out) {
#if CURED
    out[threadIdx.x] = __shfl_sync(~0ull, threadIdx.x, 63);
#else
    out[threadIdx.x] = __shfl_sync(ALL_32, threadIdx.x, 63);
#endif
}
CASE(short_mask, "~0ull") {
    int *out = zeros(64);
    masked<<<1, 64>>>(out);
    return waited() && out[0] == 63;
}

__global__ void exchange(int *out) {
    __shared__ int cells[64];
    cells[threadIdx.x] = threadIdx.x;
#if CURED
    __syncthreads();
#else
    __syncwarp();
#endif
    out[threadIdx.x] = cells[63 - threadIdx.x];
}
CASE(syncwarp, "use __syncthreads()") {
    int *out = zeros(64);
    exchange<<<1, 64>>>(out);
    return waited() && out[0] == 63;
}

__global__ void lane_numbers(int *out) {
    unsigned lane;
#if CURED
    lane = threadIdx.x % warpSize;
#else
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
#endif
    out[threadIdx.x] = lane;
}
CASE(ptx, "write it in C++") {
    int *out = zeros(64);
    lane_numbers<<<1, 64>>>(out);
    return waited() && out[63] == 63;
}

__global__ void count_votes(int *out) {
    unsigned long long votes = __ballot(threadIdx.x % 2);
    if (threadIdx.x == 0) *out = CURED ? __popcll(votes) : __popc(votes);
}
CASE(narrowed_ballot, "__popcll") {
    int *out = zeros(1);
    count_votes<<<1, 64>>>(out);
    return waited() && *out == 32;
}

__global__ void locked(int *lock, int *total) {
    if (CURED && threadIdx.x % warpSize) return;
    while (atomicCAS(lock, 0, 1)) continue;
    __threadfence();
    *total += CURED ? warpSize : 1;
    __threadfence();
    atomicExch(lock, 0);
}
CASE(lock_within_a_warp, "only one lane of each warp") {
    int *total = zeros(1);
    locked<<<1, 128>>>(zeros(1), total);
    return waited() && *total == 128;
}

CASE(own_names, "with hipSuccess, and print hipGetErrorString") {
    if (CURED) return hipSetDevice(5) != hipSuccess;
    hipSetDevice(5);
    return true;
}
