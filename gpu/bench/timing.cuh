// Medians of device events and of the host's clock.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

#include "problem.cuh"

constexpr int TIMED_RUNS = 21;

// The first run loads the kernel and warms the clocks, and does not count.
template <typename Measure> double median_of(int runs, Measure measure) {
    measure();
    std::vector<double> samples(runs);
    for (double &sample : samples) sample = measure();
    std::sort(samples.begin(), samples.end());
    return samples[runs / 2];
}

inline double host_microseconds() {
    auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::micro>(now).count();
}

// The buffer holds zeros. The compiler cannot know that, so it keeps the loads.
__global__ void read_through_cache(unsigned *zeros, int n) {
    if (quad_sum(load_quad(zeros, (blockIdx.x * blockDim.x + threadIdx.x) * QUAD, n))) *zeros = 0;
}

// Times work on the device, starting from a cache that holds none of its data.
class DeviceTimer {
  public:
    DeviceTimer() : zeros(device_zeros<unsigned>(FLUSH_VALUES)) {
        MUST(cudaEventCreate(&start));
        MUST(cudaEventCreate(&stop));
    }

    DeviceTimer(const DeviceTimer &) = delete;

    ~DeviceTimer() {
        MUST(cudaEventDestroy(start));
        MUST(cudaEventDestroy(stop));
        MUST(cudaFree(zeros));
    }

    template <typename Work>
    double microseconds(cudaStream_t stream, Work work, int runs = TIMED_RUNS) {
        return median_of(runs, [&] {
            // Reading leaves no dirty lines for the timed work to write back. It also keeps the
            // device busy while the host enqueues the work.
            read_through_cache<<<FLUSH_VALUES / QUAD / FLUSH_THREADS, FLUSH_THREADS, 0, stream>>>(
                zeros, FLUSH_VALUES);
            MUST(cudaEventRecord(start, stream));
            work();
            MUST(cudaEventRecord(stop, stream));
            MUST(cudaEventSynchronize(stop));
            MUST(cudaGetLastError());
            float milliseconds;
            MUST(cudaEventElapsedTime(&milliseconds, start, stop));
            return milliseconds * 1000.0;
        });
    }

  private:
    static constexpr int FLUSH_VALUES = 1 << 26; // 256 MiB
    static constexpr int FLUSH_THREADS = 256;
    unsigned *zeros;
    cudaEvent_t start, stop;
};

inline double gigabytes_per_second(double bytes, double microseconds) {
    return bytes / microseconds / 1000;
}
