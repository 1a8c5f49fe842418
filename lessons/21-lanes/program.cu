// How far each value is below the block's maximum, written as if every warp had 32 lanes.
#include <climits>
#include <cstdio>
#include <cuda_runtime.h>

constexpr int THREADS = 128;
constexpr int LANES = 32;
constexpr int INDEX_MASK = 0x1f;
constexpr int SHIFT = 5;

__device__ int warp_max(int value) {
    unsigned mask = 0xffffffff;
    for (int offset = LANES / 2; offset > 0; offset /= 2)
        value = max(value, __shfl_down_sync(mask, value, offset));
    return value;
}

__global__ void gaps(const int *in, int *out) {
    __shared__ int partial[THREADS / LANES];
    __shared__ int top;
    int t = threadIdx.x;
    int lane = t & INDEX_MASK;
    int warp = t >> SHIFT;

    int value = warp_max(in[t]);
    if (lane == 0) partial[warp] = value;
    __syncthreads();

    if (warp == 0) {
        value = warp_max(lane < THREADS / LANES ? partial[lane] : INT_MIN);
        if (lane == 0) top = value;
    }
    __syncthreads();

    out[t] = top - in[t];
}

int main() {
    int *in, *out;
    cudaMallocManaged(&in, THREADS * sizeof(int));
    cudaMallocManaged(&out, THREADS * sizeof(int));
    for (int i = 0; i < THREADS; i++) in[i] = i;

    gaps<<<1, THREADS>>>(in, out);
    cudaDeviceSynchronize();
    printf("gaps: %d %d ... %d\n", out[0], out[1], out[THREADS - 1]);

    cudaFree(in);
    cudaFree(out);
    return 0;
}
