// What all the microbenchmarks share: the card's size and clock, a stopwatch and the output.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int LANES = 32, SCHEDULERS = 4;
constexpr size_t KIB = 1 << 10, MIB = 1 << 20;

struct Card {
    int multiprocessors;
    double gigahertz;
    char *memory; // 2 GiB of zeros
};

inline Card card;

inline void must(cudaError_t error) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "error: %s\n", cudaGetErrorString(error));
    exit(1);
}

inline void report(const std::string &name, std::vector<double> values) {
    printf("  %-44s", name.c_str());
    for (double value : values) printf(" %9.2f", value);
    printf("\n");
    fflush(stdout);
}

inline std::string with(const char *name, size_t number) {
    return name + (" " + std::to_string(number));
}

// The median time between two events, as a student would take it: the device starts idle, and its
// cache holds what the run before left there.
template <typename Work> double nanoseconds(Work work, int runs = 7) {
    cudaEvent_t start, stop;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&stop));
    std::vector<float> samples(runs);
    work();
    for (float &milliseconds : samples) {
        must(cudaDeviceSynchronize());
        must(cudaEventRecord(start));
        work();
        must(cudaEventRecord(stop));
        must(cudaEventSynchronize(stop));
        must(cudaGetLastError());
        must(cudaEventElapsedTime(&milliseconds, start, stop));
    }
    must(cudaEventDestroy(start));
    must(cudaEventDestroy(stop));
    std::sort(samples.begin(), samples.end());
    return samples[runs / 2] * 1e6;
}

// What one more round costs. Taking a difference leaves the launch and the kernel's start out.
template <typename Work> double cycles_per_round(int rounds, Work work) {
    double once = nanoseconds([&] { work(rounds); }, 5);
    return (nanoseconds([&] { work(2 * rounds); }, 5) - once) * card.gigahertz / rounds;
}

__device__ inline unsigned mix(unsigned x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

__device__ inline unsigned global_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }
