// What nvcc refuses, or an NVIDIA GPU gets wrong.
#include "cases.cuh"

__global__ void maskless(int *out) {
#if CURED
    out[threadIdx.x] = __shfl_xor_sync(0xffffffff, threadIdx.x, 1);
#else
    out[threadIdx.x] = __shfl_xor(threadIdx.x, 1);
#endif
}
CASE(no_mask, "add _sync to its name") {
    int *out = zeros(32);
    maskless<<<1, 32>>>(out);
    return waited() && out[0] == 1;
}

#define WARPS (64 / warpSize)
__global__ void per_warp() {
#if CURED
    __shared__ int sums[64 / 32];
#else
    __shared__ int sums[WARPS];
#endif
    if (threadIdx.x % warpSize == 0) sums[threadIdx.x / warpSize] = 1;
}
CASE(sized_by_warp, "a constant of your own") {
    per_warp<<<1, 64>>>();
    return waited();
}

__global__ void per_lane(int *out) {
#if CURED
    const int last = warpSize - 1;
#else
    constexpr int last = warpSize - 1;
#endif
    *out = last;
}
CASE(constant_warp, "make this an ordinary variable") {
    per_lane<<<1, 1>>>(zeros(1));
    return waited();
}

#if CURED
__constant__ constexpr int PRIMES[] = {2, 3, 5};
#else
constexpr int HOSTS_PRIMES[] = {2, 3, 5};
#define PRIMES HOSTS_PRIMES
#endif
__global__ void primes(int *out) { out[threadIdx.x] = PRIMES[threadIdx.x]; }
CASE(host_table, "declare it __constant__") {
    int *out = zeros(3);
    primes<<<1, 3>>>(out);
    return waited() && out[2] == 5;
}

#define FORMATS "%d%d%d%d%d%d%d%d%d%d%d"
#define VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
__global__ void print_all() {
    for (int part = 0; CURED && part < 3; part++) printf(FORMATS, VALUES);
    if (!CURED) printf(FORMATS FORMATS FORMATS, VALUES, VALUES, VALUES);
}
CASE(long_printf, "split it into several calls") {
    print_all<<<1, 1>>>();
    return waited();
}

__global__ void add_vector(float2 *out) {
    __shared__ float2 sum;
    sum = {0, 0};
    if (CURED)
        atomicAdd(&sum.x, 1), atomicAdd(&sum.y, 2);
    else
        atomicAdd(&sum, float2{1, 2});
    atomicAdd(out, sum);
}
CASE(shared_vector, "for each component") {
    float2 *out = zeros<float2>(1);
    add_vector<<<1, 1>>>(out);
    return waited() && out->y == 2;
}
