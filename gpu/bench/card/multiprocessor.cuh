// Inside one multiprocessor: shared memory, the L1 and constant caches, shuffles and barriers.
#pragma once

#include "measure.cuh"

constexpr int CELLS = 8192, FULL_BLOCK = 1024;
__constant__ int constants[CELLS];

// Each thread takes a step a round. Its place comes from its lane: lane / share * stride.
template <typename Step>
__global__ void step_on(Step step, int share, int stride, int rounds, int *memory) {
    __shared__ __align__(16) int cells[CELLS];
    for (int i = threadIdx.x; i < CELLS; i += blockDim.x) cells[i] = 0;
    __syncthreads();
    int place = threadIdx.x % LANES / share * stride, zero = rounds >> 30;
    // A step gives 0, so the next has the same place and still has to wait for it.
#pragma unroll 8
    for (int round = 0; round < rounds; round++) place += step(cells, memory, place, zero);
    if (place < 0) *memory = cells[0];
}

template <typename Step> void report_step(std::string name, int share, int stride, Step step) {
    int *memory = reinterpret_cast<int *>(card.memory);
    auto cycles = [&](int blocks, int threads) {
        return cycles_per_round(256, [&](int rounds) {
            step_on<<<blocks, threads>>>(step, share, stride, rounds, memory);
        });
    };
    name += ", stride " + std::to_string(stride) + (share > 1 ? with(", shared by", share) : "");
    report(name, {cycles(2 * card.multiprocessors, FULL_BLOCK) / (2 * FULL_BLOCK / LANES),
                  cycles(1, LANES)});
}

#define STEP(name, share, stride, ...)                                                             \
    report_step(name, share, stride,                                                               \
                [] __device__(int *cells, int *memory, int place, int zero) { __VA_ARGS__; })

__device__ inline int any_of(int2 v) { return v.x | v.y; }
__device__ inline int any_of(int4 v) { return v.x | v.y | v.z | v.w; }

inline void measure_loads() {
    for (int stride : {1, 2, 32}) STEP("shared load", 1, stride, return cells[place]);
    for (int share : {1, 2, 32}) {
        STEP("shared int2", share, 1, return any_of(reinterpret_cast<int2 *>(cells)[place]));
        STEP("shared int4", share, 1, return any_of(reinterpret_cast<int4 *>(cells)[place]));
        STEP("L1 int4", share, 1, return any_of(reinterpret_cast<int4 *>(memory)[place]));
    }
    for (int stride : {0, 1, 2, 4, 8, 9, 16, 17, 32, 33, 40, 256, 257})
        STEP("L1 load", 1, stride, return memory[place]);
    STEP("L1 load across two lines", 1, 1, return memory[place + 3]);
    for (int share : {32, 8, 1}) STEP("constant load", share, 1, return constants[place]);
}

inline void measure_shared_atomics() {
    for (int share : {1, 4, 32}) {
        STEP("shared atomicAdd", share, 1, return atomicAdd(cells + place, zero));
        STEP("shared atomicAdd of 1", share, 1, atomicAdd(cells + place, 1); return 0);
        STEP("shared float atomicAdd", share, 1,
             atomicAdd(reinterpret_cast<float *>(cells) + place + threadIdx.x / LANES * LANES, 1.f);
             return 0);
        STEP("the same, all warps on one row", share, 1,
             atomicAdd(reinterpret_cast<float *>(cells) + place, 1.f);
             return 0);
    }
    STEP("shared atomicAdd", 1, 32, return atomicAdd(cells + place, zero));
}

__global__ void meet(int rounds) {
#pragma unroll 8
    for (int round = 0; round < rounds; round++) __syncthreads();
}

// The branch is taken in every round, and the compiler may not unroll the loop.
__global__ void go_round(int rounds, float *out) {
    float x = threadIdx.x;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) x = x * x + 1;
    if (x == 0) *out = x;
}

inline void measure_multiprocessor() {
    puts("One request: cycles of a multiprocessor, cycles of latency (with one add)");
    measure_loads();
    measure_shared_atomics();
    STEP("shuffle", 1, 0, return __shfl_xor_sync(~0u, place, 1));
    STEP("ballot", 1, 0, return int(__ballot_sync(~0u, place)));
    STEP("reduce", 1, 0, return __reduce_add_sync(~0u, place));
    STEP("fence", 1, 1, __threadfence(); return 0);
    puts("Cycles a round: one block, a full multiprocessor");
    for (int threads : {64, 256, 1024})
        report(with("barrier, threads", threads),
               {cycles_per_round(1024, [&](int n) { meet<<<1, threads>>>(n); }),
                cycles_per_round(1024, [&](int n) {
                    meet<<<card.multiprocessors * 2048 / threads, threads>>>(n);
                })});
    float *out = reinterpret_cast<float *>(card.memory);
    report("loop", {cycles_per_round(4096, [&](int n) { go_round<<<1, LANES>>>(n, out); }),
                    cycles_per_round(4096, [&](int n) {
                        go_round<<<2 * card.multiprocessors, FULL_BLOCK>>>(n, out);
                    })});
}
