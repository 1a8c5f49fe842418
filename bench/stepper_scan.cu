// A scan of 2^20 values with a thread for each, for bench/stepper.c to step through.
#include <cstdio>
#include <vector>

constexpr int BLOCK = 1024, COUNT = BLOCK * BLOCK;

__global__ void local_scan(const int *in, int *out, int *sums) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    tile[t] = in[i];
    __syncthreads();
    for (int offset = 1; offset < BLOCK; offset *= 2) {
        int left = 0;
        if (t >= offset) left = tile[t - offset];
        __syncthreads();
        tile[t] += left;
        __syncthreads();
    }
    out[i] = tile[t];
    if (sums && t == BLOCK - 1) sums[blockIdx.x] = tile[t];
}

__global__ void add_sums(int *out, const int *sums) {
    if (blockIdx.x > 0) out[blockIdx.x * BLOCK + threadIdx.x] += sums[blockIdx.x - 1];
}

int main() {
    std::vector<int> values(COUNT);
    for (int i = 0; i < COUNT; i++) values[i] = i % 7;
    int *in, *out, *sums;
    cudaMalloc(&in, COUNT * sizeof(int));
    cudaMalloc(&out, COUNT * sizeof(int));
    cudaMalloc(&sums, BLOCK * sizeof(int));
    cudaMemcpy(in, values.data(), COUNT * sizeof(int), cudaMemcpyHostToDevice);
    local_scan<<<BLOCK, BLOCK>>>(in, out, sums);
    local_scan<<<1, BLOCK>>>(sums, sums, nullptr);
    add_sums<<<BLOCK, BLOCK>>>(out, sums);
    cudaMemcpy(values.data(), out, COUNT * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", values.back());
}
