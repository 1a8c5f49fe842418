// Results that depend on the order of atomics and of printf, among warps that take unequal times.
#include "common.h"

__global__ void gather(const unsigned *in, unsigned *queue, unsigned *length, float *sum,
                       unsigned *bins) {
    __shared__ float part;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0) part = 0;
    __syncthreads();
    float value = in[i] % 1000 * 1.37f;
    for (unsigned n = in [i / 32] % 7; n; n--) {
        value += __shfl_xor_sync(__activemask(), value, n);
        if (in[i] % 5 == n) atomicAdd(&part, value);
    }
    if (in[i] % 3 == 0) queue[atomicAdd(length, 1)] = i;
    if (in[i] % 1999 == 0) printf("thread %d\n", i);
    atomicAdd(&bins[in[i] % 16], 1);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(sum, part);
}

// Nothing here reads an atomic's result, so no block waits for another.
__global__ void add_up(const unsigned *in, double *sum) {
    double value = 1.0 / (1 + in[blockIdx.x * blockDim.x + threadIdx.x]);
    for (int n = 0; n < 200; n++) value += value / 1000;
    atomicAdd(sum, value);
}

int main() {
    const int count = 1 << 14;
    unsigned *in = make<unsigned>(count), *queue = make<unsigned>(count),
             *bins = make<unsigned>(17);
    float *sum = make<float>(1);
    double *total = make<double>(1);
    *sum = *total = bins[16] = 0;
    gather<<<count / 256, 256>>>(in, queue, &bins[16], sum, bins);
    add_up<<<count / 128, 128>>>(in, total);
    print_hash("queue", queue, count);
    print_hash("bins", bins, 17);
    printf("%a %a\n", *sum, *total);
}
