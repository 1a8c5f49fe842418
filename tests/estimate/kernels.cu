// One kernel for each limit, and pairs that differ only in what a compiler can do with them.
#include <cstdio>

constexpr int N = 1 << 23;

__device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The sizes of `make bench-card`: this is its "copy by words" of 64 MiB, and of 16.
template <int MIB> __global__ void copy(float *to, const float *from) {
    to[thread()] = from[thread()];
}

__global__ void strided(float *to) {
    to[thread() % 65536 * 32 + thread() / 65536] = 1; // strided store
}

template <int PITCH> __global__ void column(float *to, int rounds) {
    __shared__ volatile float cells[32 * 33];
    float sum = 0;
    if (threadIdx.x < 32) cells[threadIdx.x * PITCH] = 1;
    __syncthreads();
    for (int i = 0; i < rounds; i++) sum += cells[threadIdx.x % 32 * PITCH]; // column load
    to[thread()] = sum;
}

template <typename T> __global__ void sines(T *to) {
    T x = threadIdx.x;
    for (int i = 0; i < 20; i++) x = sin(x);
    to[thread()] = x;
}

__global__ void one_counter(float *to) { atomicAdd(to, 1); }

__global__ void few(float *to, int n) {
    for (int i = thread(); i < n; i += gridDim.x * blockDim.x) to[i] += 1;
}

__global__ void crowded(float *to, const float *from) {
    extern __shared__ float unused[];
    to[thread()] = from[thread()];
}

__global__ void relay(volatile int *flags) {
    while (blockIdx.x && !flags[(blockIdx.x - 1) * 32]) continue;
    flags[blockIdx.x * 32] = 1;
}

__global__ void tiny_blocks(float *to) { to[blockIdx.x] = 1; }
__global__ void nothing() {}

__global__ void sum_in_memory(float *to, const float *from) {
    for (int i = 0; i < 64; i++) to[thread()] += from[i];
}

__global__ void sum_in_register(float *__restrict__ to, const float *__restrict__ from) {
    for (int i = 0; i < 64; i++) to[thread()] += from[i];
}

// Four neighbouring floats are one load, with no conflict, only if their alignment is known.
template <bool KNOWN> __global__ void quads(float *to, int zero) {
    __shared__ float cells[1024];
    for (int i = 0; i < 4; i++) cells[i * 256 + threadIdx.x] = i;
    float sum = 0;
    for (int round = 0; round < 16; round++) {
        __syncthreads();
        const float *quad = cells + 4 * threadIdx.x + (KNOWN ? 0 : zero);
        sum += quad[0] + quad[1] + quad[2] + quad[3];
    }
    to[thread()] = sum;
}

int main() {
    float *a, *b;
    cudaMalloc(&a, N * sizeof(float));
    cudaMalloc(&b, N * sizeof(float));
    cudaMemset(a, 0, N * sizeof(float));
    cudaMemset(b, 0, N * sizeof(float));
    relay<<<256, 1>>>(reinterpret_cast<int *>(a));
    copy<64><<<N / 256, 256>>>(a, b);
    for (int i = 0; i < 10; i++) copy<16><<<N / 4 / 256, 256>>>(a, b);
    strided<<<N / 4 / 256, 256>>>(a);
    column<32><<<1056, 256>>>(a, 32);
    column<33><<<1056, 256>>>(a, 32);
    sines<<<1056, 256>>>(a);
    sines<<<1056, 256>>>(reinterpret_cast<double *>(b));
    one_counter<<<64, 256>>>(a);
    few<<<4, 256>>>(a, 1 << 16);
    crowded<<<N / 128, 128, 48 << 10>>>(a, b);
    tiny_blocks<<<1 << 15, 1>>>(a);
    nothing<<<1, 1>>>();
    sum_in_memory<<<1056, 256>>>(a, b);
    sum_in_register<<<1056, 256>>>(a, b);
    quads<true><<<1056, 256>>>(a, 0);
    quads<false><<<1056, 256>>>(a, 0);
    return cudaDeviceSynchronize();
}
