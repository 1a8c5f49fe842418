// Threads that do not meet, and kernels that do not end.
#include "cases.cuh"
#include <cooperative_groups.h>

__global__ void two_barriers(int *out) {
    if (threadIdx.x < 4) {
        out[threadIdx.x] = 1;
        if (!CURED) __syncthreads();
    } else if (!CURED) {
        __syncthreads();
    }
    if (CURED) __syncthreads();
}
CASE(different_barriers, "move __syncthreads() out of any if") {
    two_barriers<<<1, 8>>>(zeros(8));
    return waited();
}

__global__ void leave_early(int *out, int n) {
    if (!CURED && threadIdx.x >= n) return;
    if (threadIdx.x < n) out[threadIdx.x] = 1;
    __syncthreads();
}
CASE(returned, "let every thread reach the barrier") {
    leave_early<<<1, 8>>>(zeros(5), 5);
    return waited();
}

__global__ void skip_rounds(int *out) {
    for (int round = 0; round < 2; round++) {
        bool is_idle = threadIdx.x / 32 == round;
        if (!CURED && is_idle) continue;
        if (!is_idle) out[threadIdx.x]++;
        __syncthreads();
    }
}
CASE(different_rounds, "in place of continue") {
    int *out = zeros(64);
    skip_rounds<<<1, 64>>>(out);
    return waited() && out[63] == 1;
}

__global__ void uneven_bounds() {
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < (CURED || threadIdx.x % 2 == pass ? 2 : 1); i++) __syncthreads();
}
CASE(different_inner_rounds, "the same bounds in all threads") {
    uneven_bounds<<<1, 8>>>();
    return waited();
}

__global__ void leave_grid(int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (!CURED && i >= 16) return;
    if (i < 16) out[i] = 1;
    cooperative_groups::this_grid().sync();
}
CASE(block_returned, "let every thread reach grid.sync()") {
    int *out = zeros(16);
    void *arguments[] = {&out};
    cudaLaunchCooperativeKernel((void *)leave_grid, 3, 8, arguments);
    return waited();
}

__global__ void absent(int *out) {
    unsigned mask = CURED ? __ballot_sync(~0u, threadIdx.x < 8) : ~0u;
    if (threadIdx.x < 8) out[threadIdx.x] = __shfl_sync(mask, 5, 0);
    __syncthreads();
}
CASE(absent_lanes, "take the mask from __ballot_sync") {
    int *out = zeros(8);
    absent<<<1, 32>>>(out);
    return waited() && out[7] == 5;
}

__global__ void outside(int *out) { out[threadIdx.x] = __any_sync(CURED ? 0xff : 0xf, 1); }
CASE(caller_left_out, "a bit for every lane") {
    outside<<<1, 8>>>(zeros(8));
    return waited();
}

__global__ void gone(int *out, int n) {
    if (!CURED && threadIdx.x >= n) return;
    int sum = threadIdx.x < n;
    for (int distance = 16; distance; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x == 0) *out = sum;
}
CASE(shuffle_from_gone_lane, "with a neutral value") {
    int *out = zeros(1);
    gone<<<1, 32>>>(out, 20);
    return waited() && *out == 20;
}

__global__ void wait_for_flag(int *flags) {
    if (blockIdx.x) atomicExch(&flags[CURED ? 0 : 1], 1);
    while (!blockIdx.x && !atomicAdd(&flags[0], 0)) continue;
}
CASE(nobody_writes, "is the index right") {
    wait_for_flag<<<2, 1>>>(zeros(2));
    return waited();
}

// Each block waits for the one before it in the chain.
__global__ void chain(int *done, int *tickets) {
    if (threadIdx.x) return;
    int place = CURED ? atomicAdd(tickets, 1) : gridDim.x - 1 - blockIdx.x;
    while (atomicAdd(done, 0) != place) continue;
    atomicAdd(done, 1);
}
CASE(block_not_started, "take tickets with atomicAdd") {
    int blocks;
    cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0);
    chain<<<2 * blocks + 1, 1024>>>(zeros(1), zeros(1));
    return waited();
}

__global__ void halve(int *out) {
    for (unsigned step = 8; CURED ? step > 0 : step >= 0; step /= 2) ++*out;
}
CASE(endless, "the loop's condition becomes false") {
    int *out = zeros(1);
    halve<<<1, 1>>>(out);
    return waited() && *out == 4;
}

__device__ int depth(int n) { return CURED && n == 0 ? 0 : 1 + depth(n - 1); }
__global__ void recurse(int *out) { *out = depth(5); }
CASE(recursion, "a case that ends it") {
    int *out = zeros(1);
    recurse<<<1, 1>>>(out);
    return waited() && *out == 5;
}

__global__ void scratch(int *buffer) {
    int local[CURED ? 1 : 1 << 20];
    (CURED ? buffer : local)[threadIdx.x] = 1;
}
CASE(large_local, "in a buffer from cudaMalloc") {
    scratch<<<1, 1>>>(zeros(1));
    return waited();
}
