// What the host asks of the card: launches, blocks, copies and fills.
#pragma once

#include <cooperative_groups.h>

#include "measure.cuh"

__global__ void nothing() {}

__global__ void wait_cycles(long long cycles) {
    for (long long end = clock64() + cycles; clock64() < end;) continue;
}

__global__ void meet_grid(int rounds) {
    for (int round = 0; round < rounds; round++) cooperative_groups::this_grid().sync();
}

inline void measure_launches() {
    puts("Nanoseconds between two events");
    auto launches = [](int count) {
        for (int i = 0; i < count; i++) nothing<<<1, LANES>>>();
    };
    report("nothing", {nanoseconds([] {}, 101)});
    for (int count : {1, 2, 4, 200})
        report(with("empty launches:", count), {nanoseconds([&] { launches(count); }, 101)});
    // A long kernel lets the host get ahead, so that only the device's own gap is left.
    auto queued = [&](int count) {
        return nanoseconds([&] { wait_cycles<<<1, 1>>>(4000000), launches(count); });
    };
    report("a launch that was queued", {(queued(200) - queued(0)) / 200});
    report("a launch and a wait", {nanoseconds([&] {
                                       for (int i = 0; i < 100; i++)
                                           launches(1), must(cudaDeviceSynchronize());
                                   }) /
                                   100});

    puts("Cycles: of the card for each empty block, of a multiprocessor with room for one");
    constexpr int MOST = 200 * KIB;
    must(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, MOST));
    for (int threads : {32, 128, 256, 512, 1024})
        report(with("threads", threads),
               {cycles_per_round(1 << 16, [&](int n) { nothing<<<n, threads>>>(); }),
                cycles_per_round(1 << 16, [&](int n) { nothing<<<n, threads, MOST>>>(); }) *
                    card.multiprocessors});
    report("a grid's barrier", {cycles_per_round(256, [](int rounds) {
               void *arguments[] = {&rounds};
               must(cudaLaunchCooperativeKernel(meet_grid, card.multiprocessors, 256, arguments));
           })});
}

inline void measure_copies() {
    puts("Microseconds: pinned in, pinned out, pageable in, pageable out, on the device, a fill");
    constexpr size_t MOST = 64 * MIB;
    char *pinned;
    must(cudaMallocHost(&pinned, MOST));
    std::fill_n(pinned, MOST, 0);
    std::vector<char> pageable(MOST);
    for (size_t bytes : {size_t(4), 64 * KIB, MIB, 4 * MIB, 16 * MIB, MOST}) {
        auto copy = [&](void *to, const void *from) {
            return nanoseconds([&] { must(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); }) /
                   1000;
        };
        report(with("bytes", bytes),
               {copy(card.memory, pinned), copy(pinned, card.memory),
                copy(card.memory, pageable.data()), copy(pageable.data(), card.memory),
                copy(card.memory + MOST, card.memory),
                nanoseconds([&] { must(cudaMemset(card.memory, 0, bytes)); }) / 1000});
    }
    must(cudaFreeHost(pinned));
}
