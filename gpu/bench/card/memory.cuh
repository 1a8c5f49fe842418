// Beyond the multiprocessor: the L2 cache, DRAM and global atomics.
#pragma once

#include "measure.cuh"

// One thread reads a line a round. The memory holds zeros, so each load waits for the last.
__global__ void chase(int *memory, unsigned lines, int rounds) {
    unsigned place = 0;
    for (int round = 0; round < rounds; round++)
        place = (place + 33 + __ldcg(memory + size_t(place) * 32)) & (lines - 1);
    if (place == ~0u) *memory = 0;
}

__global__ void read_quads(int4 *memory) {
    int4 sum = {};
    for (int i = 0; i < 4; i++) {
        int4 v = memory[(blockIdx.x * 4 + i) * blockDim.x + threadIdx.x];
        sum.x |= v.x | v.y | v.z | v.w;
    }
    if (sum.x) memory[0] = sum;
}

template <typename T> __global__ void write_each(T *to) { to[global_thread()] = T(); }

template <typename T> __global__ void copy_each(T *to, const T *from) {
    to[global_thread()] = from[global_thread()];
}

inline void measure_latency() {
    puts("Cycles of latency, by the KiB that are walked");
    int *memory = reinterpret_cast<int *>(card.memory);
    for (size_t bytes : {256 * KIB, 1024 * MIB}) {
        // Reading something else leaves none of a long walk in the cache.
        auto flush = [&] {
            read_quads<<<8192, 256>>>(reinterpret_cast<int4 *>(card.memory) + (1 << 26));
        };
        report(with("load", bytes / KIB), {cycles_per_round(4096, [&](int rounds) {
                   flush();
                   chase<<<1, 1>>>(memory, bytes / 128, rounds);
               })});
    }
}

inline void measure_capacity() {
    puts("Microseconds of a launch that repeats, by MiB in all: read, write, copy, copy by words");
    int4 *quads = reinterpret_cast<int4 *>(card.memory);
    int *words = reinterpret_cast<int *>(card.memory);
    for (size_t size : {1, 4, 8, 16, 20, 24, 28, 32, 36, 40, 44, 48, 56, 64, 80, 96, 128, 1024}) {
        size_t n = size * MIB / sizeof(int4);
        report(with("MiB", size),
               {nanoseconds([&] { read_quads<<<n / 1024, 256>>>(quads); }) / 1000,
                nanoseconds([&] { write_each<<<n / 256, 256>>>(quads); }) / 1000,
                nanoseconds([&] { copy_each<<<n / 512, 256>>>(quads, quads + n / 2); }) / 1000,
                nanoseconds([&] { copy_each<<<n / 128, 256>>>(words, words + 2 * n); }) / 1000});
    }
}

inline void measure_occupancy() {
    puts("Microseconds to copy 256 MiB, by resident blocks of 256 threads: words, int4");
    int4 *quads = reinterpret_cast<int4 *>(card.memory);
    int *words = reinterpret_cast<int *>(card.memory);
    constexpr size_t N = 256 * MIB / sizeof(int4), MOST = 200 * KIB;
    must(cudaFuncSetAttribute(copy_each<int>, cudaFuncAttributeMaxDynamicSharedMemorySize, MOST));
    must(cudaFuncSetAttribute(copy_each<int4>, cudaFuncAttributeMaxDynamicSharedMemorySize, MOST));
    for (int blocks : {1, 2, 4, 6, 8}) {
        size_t shared = blocks == 8 ? 0 : MOST / blocks;
        report(
            with("blocks", blocks),
            {nanoseconds([&] { copy_each<<<N / 64, 256, shared>>>(words, words + 4 * N); }) / 1000,
             nanoseconds([&] { copy_each<<<N / 256, 256, shared>>>(quads, quads + N); }) / 1000});
    }
}

// Runs of `run` lanes use neighbouring words, `stride` apart, from a random aligned place.
template <typename Use>
__global__ void scatter(Use use, int *memory, unsigned words, int run, int stride, int rounds) {
    unsigned group = global_thread() / run, within = threadIdx.x % run * stride;
    unsigned places = (words - 1) & ~(run * stride - 1), seed = mix(group), sum = 0;
#pragma unroll 8
    for (int round = 0; round < rounds; round++) {
        seed = seed * 1664525 + 1013904223;
        sum += use(memory + (((seed >> 4) & places) + within));
    }
    if (sum == 7) *memory = 0;
}

template <typename Use>
double scattered_request(Use use, int blocks, size_t bytes, int run, int stride, int rounds) {
    int *memory = reinterpret_cast<int *>(card.memory);
    double cycles = cycles_per_round(rounds, [&](int n) {
        scatter<<<blocks, 1024>>>(use, memory, bytes / sizeof(int), run, stride, n);
    });
    return cycles / (blocks * 1024 / LANES);
}

template <typename Use> void report_scatter(const char *name, Use use) {
    const int all = 2 * card.multiprocessors;
    const std::pair<int, int> shapes[] = {{32, 1}, {16, 1}, {8, 1}, {1, 1}, {32, 8}, {32, 2}};
    for (auto [run, stride] : shapes)
        report(with(name, run) + with(", stride", stride),
               {scattered_request(use, 1, 8 * MIB, run, stride, 256),
                scattered_request(use, all, 8 * MIB, run, stride, 64) * card.multiprocessors,
                scattered_request(use, all, 1024 * MIB, run, stride, 64) * card.multiprocessors});
}

inline void measure_requests() {
    puts("Cycles of a multiprocessor a request: one alone to L2, all to L2, all to DRAM");
    report_scatter("load, runs of", [] __device__(int *word) { return __ldcg(word); });
    report_scatter("store, runs of", [] __device__(int *word) { return *word = 0; });
    report_scatter("atomicAdd, runs of", [] __device__(int *word) {
        atomicAdd(word, blockIdx.y);
        return 0;
    });
}

inline void measure_contention() {
    puts(
        "Cycles of the card an atomic request, by bytes in use: one lane, rows, scattered, floats");
    const int all = card.multiprocessors;
    auto add = [] __device__(int *word) { return atomicAdd(word, blockIdx.y), 0; };
    auto add_first = [] __device__(int *word) {
        if (threadIdx.x % LANES == 0) atomicAdd(word, blockIdx.y);
        return 0;
    };
    auto add_float = [] __device__(int *word) {
        return atomicAdd(reinterpret_cast<float *>(word), float(blockIdx.y)), 0;
    };
    for (size_t bytes : {4, 32, 128, 256, 512, 1024, 2048, 4096, 16384, 65536, 1 << 20})
        report(with("bytes", bytes),
               {scattered_request(add_first, all, bytes, 1, 1, 16),
                scattered_request(add, all, bytes, std::min<int>(LANES, bytes / 4), 1, 16),
                scattered_request(add, all, bytes, 1, 1, 16),
                scattered_request(add_float, all, bytes, 1, 1, 16)});
}

// A thread changes its own word again and again.
__global__ void rewrite(int *memory, int *same, int rounds, bool is_atomic) {
    int seen = 0;
    for (int round = 0; round < rounds && is_atomic; round++)
        seen = atomicAdd(memory + global_thread() + seen, seen);
    for (int round = 0; round < rounds && !is_atomic; round++)
        memory[global_thread()] = 3 * same[global_thread()];
}

inline void measure_rewrites() {
    puts("Cycles a round: one warp, each warp of a full multiprocessor");
    int *memory = reinterpret_cast<int *>(card.memory);
    for (bool is_atomic : {false, true}) {
        auto cycles = [&](int blocks, int threads) {
            return cycles_per_round(
                256, [&](int n) { rewrite<<<blocks, threads>>>(memory, memory, n, is_atomic); });
        };
        report(is_atomic ? "an atomic's result" : "a load after a store",
               {cycles(1, LANES), cycles(2 * card.multiprocessors, 1024) / 64});
    }
}

// In each round a block raises its flag, and waits for those of the `window` blocks before it.
__global__ void hand_over(volatile int *flags, int spacing, int window, int rounds) {
    int other = (blockIdx.x + gridDim.x - 1 - threadIdx.x % window) % gridDim.x;
    for (int round = 1; round <= rounds; round++) {
        if (threadIdx.x == 0) flags[blockIdx.x * spacing] = round;
        while (__any_sync(~0u, flags[other * spacing] < round)) continue;
    }
}

inline void measure_handovers() {
    puts("Cycles for a flag to reach the next block, and the next 32: 1 and 4 blocks a "
         "multiprocessor");
    int *flags = reinterpret_cast<int *>(card.memory);
    for (int bytes : {8, 128}) {
        std::vector<double> cycles;
        for (int blocks : {card.multiprocessors, 4 * card.multiprocessors})
            for (int window : {1, LANES})
                cycles.push_back(cycles_per_round(256, [&](int rounds) {
                    must(cudaMemsetAsync(flags, 0, blocks * bytes));
                    hand_over<<<blocks, LANES>>>(flags, bytes / sizeof(int), window, rounds);
                    must(cudaMemsetAsync(flags, 0, blocks * bytes));
                }));
        report(with("bytes between flags:", bytes), cycles);
    }
}

// Plain loops as students write them. Their time shows how many loads the compiler keeps in flight.
template <int KIND> __global__ void plain_loop(int *out, const int *in, int n) {
    int sum = 0;
    if (KIND == 0)
        for (int i = 0; i < n; i++) sum += in[i * LANES + threadIdx.x];
    if (KIND == 1)
        for (int i = threadIdx.x; i < n * LANES; i += blockDim.x * gridDim.x) sum += in[i];
    if (KIND == 2)
        for (int i = threadIdx.x; i < n * LANES; i += LANES) sum += in[i];
    if (KIND == 3)
        for (int i = 0; i < n; i++) out[i * LANES + threadIdx.x] = in[i * LANES + threadIdx.x];
    if (KIND == 4)
        for (int i = 0; i < n; i++) sum += in[i * LANES + threadIdx.x] * out[i * n % 2 + i * 64];
    if (KIND == 5)
        for (int i = 0; i < n; i++) sum += int(expf(in[i * LANES + threadIdx.x])) - 1;
    if (sum) *out = sum;
}

template <int KIND> void report_loop(const char *name) {
    int *memory = reinterpret_cast<int *>(card.memory);
    report(name, {cycles_per_round(4096, [&](int n) {
               plain_loop<KIND><<<1, LANES>>>(memory + MIB, memory, n);
           })});
}

// Each of `stride` passes over the array takes a part of every sector or line.
__global__ void in_passes(int *memory, unsigned words, unsigned stride, bool writes) {
    unsigned per_pass = words / stride;
    unsigned place = global_thread() % per_pass * stride + global_thread() / per_pass;
    if (writes || memory[place]) memory[place] = 0;
}

inline void measure_strides() {
    puts("Microseconds for all words, in strided passes: read 8 MiB, write it, read 128, write it");
    int *memory = reinterpret_cast<int *>(card.memory);
    for (unsigned stride : {1, 2, 4, 8, 16, 32, 64, 1024}) {
        std::vector<double> times;
        for (unsigned words : {2 * MIB, 32 * MIB})
            for (bool writes : {false, true})
                times.push_back(
                    nanoseconds(
                        [&] { in_passes<<<words / 256, 256>>>(memory, words, stride, writes); },
                        3) /
                    1000);
        report(with("stride", stride), times);
    }
}

inline void measure_memory() {
    measure_latency();
    measure_capacity();
    measure_occupancy();
    measure_requests();
    measure_strides();
    measure_contention();
    measure_rewrites();
    measure_handovers();
    puts("Cycles a round of one warp's loop over data in L2");
    report_loop<0>("a sum");
    report_loop<1>("a sum with the grid's stride");
    report_loop<2>("a sum with a constant stride");
    report_loop<3>("a copy");
    report_loop<4>("a sum of products");
    report_loop<5>("a sum of expf");
}
