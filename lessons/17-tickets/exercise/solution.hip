#include <hip/hip_runtime.h>

constexpr unsigned BATCH = 8;

__global__ void transform(int *values, unsigned *counter, unsigned n) {
    while (true) {
        unsigned first = atomicAdd(counter, BATCH);
        if (first >= n) break;
        for (unsigned i = first; i < first + BATCH && i < n; i++) values[i] = 3 * values[i] + 1;
    }
}

void solve(int *values, unsigned *counter, int n) { transform<<<1, 128>>>(values, counter, n); }
