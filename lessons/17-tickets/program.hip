// A persistent kernel: a fixed set of threads takes tickets until the work runs out.
#include <climits>
#include <cstdio>
#include <hip/hip_runtime.h>

constexpr unsigned THREADS = 128;
constexpr unsigned MOST_VALUES = 1000;

__global__ void add_one(int *values, unsigned *counter, unsigned first, unsigned end) {
    while (true) {
        unsigned ticket = atomicAdd(counter, 1u);
        if (ticket >= end) break;
        values[ticket - first] += 1;
    }
}

// Hands out the tickets from first to first + n - 1, and checks every value.
bool run(unsigned n, unsigned first) {
    // Each thread takes one ticket past the end, and the counter must not wrap to 0 meanwhile.
    if (first > UINT_MAX - THREADS - n) {
        printf("n = %u from ticket %u: refused, the counter would overflow\n", n, first);
        return true;
    }

    int host[MOST_VALUES];
    for (unsigned i = 0; i < n; i++) host[i] = i;
    size_t bytes = n * sizeof(int);

    int *values;
    unsigned *counter;
    hipMalloc(&values, n > 0 ? bytes : sizeof(int));
    hipMalloc(&counter, sizeof(unsigned));
    hipMemcpy(values, host, bytes, hipMemcpyHostToDevice);
    hipMemcpy(counter, &first, sizeof(unsigned), hipMemcpyHostToDevice);

    add_one<<<1, THREADS>>>(values, counter, first, first + n);

    unsigned last;
    hipMemcpy(host, values, bytes, hipMemcpyDeviceToHost);
    hipMemcpy(&last, counter, sizeof(unsigned), hipMemcpyDeviceToHost);
    hipFree(values);
    hipFree(counter);

    unsigned right = 0;
    for (unsigned i = 0; i < n; i++) right += host[i] == (int)i + 1;
    printf("n = %u: %u values gained 1, counter = %u\n", n, right, last);
    return right == n;
}

int main() {
    bool passed = run(1000, 0);
    passed &= run(0, 0);
    passed &= run(5, 0);
    passed &= run(131, 0);
    passed &= run(10, UINT_MAX - 20);
    return passed ? 0 : 1;
}
