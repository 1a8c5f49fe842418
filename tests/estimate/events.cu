// Prints the microseconds between events around several kinds of work. With an argument it reads
// the host's clock instead: around a launch, or around two stretches of host code with a launch
// between.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <initializer_list>

__global__ void nothing() {}

__global__ void chain(float *cell, int steps) {
    float x = 1;
    for (int i = 0; i < steps; i++) x = sinf(x);
    *cell = x;
}

__global__ void gather(int *to, const int *places) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    to[places[i]] = i;
}

__global__ void fill_places(int *places, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, count = gridDim.x * blockDim.x;
    places[i] = i * stride % count + i * stride / count;
}

template <typename Work> void report(const char *name, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaDeviceSynchronize();
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%s %.2f\n", name, 1000 * milliseconds);
}

static void time_with_events() {
    constexpr int BYTES = 4 << 20, PLACES = 1 << 19;
    char *pinned, *device;
    cudaMallocHost(&pinned, 2 * BYTES);
    cudaMalloc(&device, 2 * BYTES);
    memset(pinned, 0, 2 * BYTES);
    cudaMemset(device, 0, 2 * BYTES);
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
    report("one_launch", [] { nothing<<<1, 32>>>(); });
    report("200_launches", [] {
        for (int i = 0; i < 200; i++) nothing<<<1, 32>>>();
    });
    report("copy", [&] { cudaMemcpy(device, pinned, BYTES, cudaMemcpyHostToDevice); });
    report("both_ways", [&] {
        cudaMemcpyAsync(device, pinned, BYTES, cudaMemcpyHostToDevice, streams[0]);
        cudaMemcpyAsync(pinned + BYTES, device + BYTES, BYTES, cudaMemcpyDeviceToHost, streams[1]);
    });
    for (int apart : {0, 1})
        report(apart ? "two_streams" : "one_stream", [&] {
            for (int i = 0; i < 2; i++)
                chain<<<1, 1, 0, streams[i * apart]>>>(reinterpret_cast<float *>(device) + i, 2000);
        });
    int *to = reinterpret_cast<int *>(device), *places = to + PLACES;
    for (int stride : {1, 32}) {
        fill_places<<<PLACES / 256, 256>>>(places, stride);
        report(stride > 1 ? "scattered" : "in_order",
               [&] { gather<<<PLACES / 256, 256>>>(to, places); });
    }
}

int main(int argc, char **argv) {
    if (argc == 1) return time_with_events(), 0;
    bool spans_launch = !strcmp(argv[1], "around");
    std::chrono::steady_clock::now();
    if (!spans_launch) std::chrono::steady_clock::now();
    nothing<<<1, 1>>>();
    cudaDeviceSynchronize();
    if (!spans_launch) clock();
    clock();
}
