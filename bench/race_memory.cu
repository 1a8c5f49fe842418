// Launches of 16 M threads with word-sized accesses, for bench/race_memory.sh.
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int THREADS = 256, N = 1 << 24, BLOCKS = N / THREADS;

__device__ int global_index() { return blockIdx.x * THREADS + threadIdx.x; }

__global__ void in_place(const int *in, int *out, int *) {
    out[global_index()] += in[global_index()];
}

// Every cell has three readers.
__global__ void stencil(const int *in, int *out, int *) {
    int i = global_index();
    out[i] = in[(i + N - 1) % N] + in[i] + in[(i + 1) % N];
}

// No two lanes use neighbouring cells, and every cell of `out` is both read and written.
__global__ void scattered(const int *in, int *out, int *) {
    unsigned i = global_index() * 4097u % N;
    out[i] += in[i] + in[N - 1 - i];
}

// A chain of 65,536 blocks, each of which acquires what all the earlier ones wrote.
__global__ void look_back(const int *in, int *out, int *flags) {
    __shared__ int carry;
    int i = global_index(), b = blockIdx.x;
    if (threadIdx.x == 0) {
        while (b > 0 && !atomicAdd(&flags[b - 1], 0)) continue;
        __threadfence();
        carry = b > 0 ? out[i - 1] : 0;
    }
    __syncthreads();
    out[i] = carry + in[i];
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(&flags[b], 1);
}

// Every thread races.
__global__ void racy(const int *in, int *out, int *) {
    out[global_index() / 2] += in[global_index()];
}

int main(int count, char **arguments) {
    struct {
        const char *name;
        void (*kernel)(const int *, int *, int *);
    } cases[] = {{"in_place", in_place},
                 {"stencil", stencil},
                 {"scattered", scattered},
                 {"look_back", look_back},
                 {"racy", racy}};
    int *in, *out, *flags;
    cudaMalloc(&in, N * sizeof(int));
    cudaMalloc(&out, N * sizeof(int));
    cudaMalloc(&flags, BLOCKS * sizeof(int));
    cudaMemset(in, 0, N * sizeof(int));
    cudaMemset(out, 0, N * sizeof(int));
    cudaMemset(flags, 0, BLOCKS * sizeof(int));
    for (auto each : cases)
        if (count > 1 && !strcmp(arguments[1], each.name))
            each.kernel<<<BLOCKS, THREADS>>>(in, out, flags);
    return cudaDeviceSynchronize();
}
