#include <hip/hip_runtime.h>

__global__ void transform(int *values, unsigned *counter, unsigned n) {
    while (true) {
        // TODO: take 8 values with each ticket.
        unsigned ticket = atomicAdd(counter, 1u);
        if (ticket >= n) break;
        values[ticket] = 3 * values[ticket] + 1;
    }
}

void solve(int *values, unsigned *counter, int n) { transform<<<1, 128>>>(values, counter, n); }
