// What the host pays for the runtime: calls, copies, and its own accesses to managed memory.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

__global__ void store(int *cells) { cells[threadIdx.x] = 1; }

static double now() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

// Seconds for one call of `body`, in the best of several rounds.
template <class Body> static double best(int rounds, int calls, Body body) {
    double least = 1e9;
    for (int round = 0; round < rounds; round++) {
        double start = now();
        for (int call = 0; call < calls; call++) body();
        double seconds = (now() - start) / calls;
        if (seconds < least) least = seconds;
    }
    return least;
}

int main() {
    // With so few cells the loop over them never gets hot, and so stays unoptimised.
    const int bytes = 64 << 20, count = 1 << 13;
    int *device, *managed, *host = (int *)malloc(bytes);
    cudaMalloc(&device, bytes), cudaMallocManaged(&managed, count * sizeof(int));
    memset(host, 1, bytes), memset(managed, 1, count * sizeof(int));
    auto copy = [=](void *to, void *from) {
        return bytes * 1e-9 / best(8, 1, [=] { cudaMemcpy(to, from, bytes, cudaMemcpyDefault); });
    };
    auto increment = [=](int *cells) {
        return 1e9 / count * best(20, 1, [=] {
                   int *end = cells + count;
                   for (int *cell = cells; cell < end; cell++) ++*cell;
               });
    };

    printf("a call with nothing to do    %6.1f us\n", 1e6 * best(20, 200, cudaDeviceSynchronize));
    printf("a launch of 32 threads       %6.1f us\n",
           1e6 * best(20, 200, [=] { store<<<1, 32>>>(device); }));
    printf("64 MiB to the device         %6.1f GB/s\n", copy(device, host));
    printf("64 MiB to the host           %6.1f GB/s\n", copy(host, device));
    printf("++ on ordinary memory        %6.1f ns\n", increment(host));
    printf("++ on managed memory         %6.1f ns\n", increment(managed));
}
