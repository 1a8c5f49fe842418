// Kernels whose bank conflicts and sectors are known, for comparing `warpstep run --costs` with
// Nsight Compute. docs/costs.md has the commands and the results.
#include <cuda_runtime.h>

constexpr int TILE = 32, SIDE = 64, FLOATS = 16384;

template <int STRIDE, int SHIFT> __global__ void copy(const float *in, float *out) {
    out[threadIdx.x] = in[threadIdx.x * STRIDE + SHIFT];
}

// Each thread writes one element of shared memory, STRIDE apart, and reads its neighbour's.
template <typename T, int STRIDE> __global__ void strided(const float *in, float *out) {
    __shared__ T cells[TILE * STRIDE];
    cells[threadIdx.x * STRIDE] = reinterpret_cast<const T *>(in)[threadIdx.x];
    __syncthreads();
    reinterpret_cast<T *>(out)[threadIdx.x] = cells[(threadIdx.x ^ 1) * STRIDE];
}

// Groups of SHARERS lanes read one element.
template <typename T, int SHARERS> __global__ void broadcast(const float *in, float *out) {
    __shared__ T cells[TILE];
    cells[threadIdx.x] = reinterpret_cast<const T *>(in)[threadIdx.x];
    __syncthreads();
    reinterpret_cast<T *>(out)[threadIdx.x] = cells[threadIdx.x / SHARERS];
}

__global__ void transpose_directly(const float *in, float *out) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    out[x * SIDE + y] = in[y * SIDE + x];
}

template <int PADDING> __global__ void transpose(const float *in, float *out) {
    __shared__ float tile[TILE][TILE + PADDING];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    tile[y][x] = in[(top + y) * SIDE + left + x];
    __syncthreads();
    out[(left + y) * SIDE + top + x] = tile[x][y];
}

// The compiler for a real GPU merges these four loads into one.
__global__ void sum_of_four(const float *in, float *out) {
    __shared__ __align__(16) float cells[4 * TILE];
    for (int i = threadIdx.x; i < 4 * TILE; i += TILE) cells[i] = in[i];
    __syncthreads();
    const float *mine = cells + 4 * threadIdx.x;
    out[threadIdx.x] = mine[0] + mine[1] + mine[2] + mine[3];
}

int main() {
    float *in, *out;
    cudaMalloc(&in, FLOATS * sizeof(float));
    cudaMalloc(&out, FLOATS * sizeof(float));
    cudaMemset(in, 0, FLOATS * sizeof(float));
    copy<1, 0><<<1, TILE>>>(in, out);
    copy<1, 1><<<1, TILE>>>(in, out);
    copy<2, 0><<<1, TILE>>>(in, out);
    copy<32, 0><<<1, TILE>>>(in, out);
    strided<float, 1><<<1, TILE>>>(in, out);
    strided<float, 2><<<1, TILE>>>(in, out);
    strided<float, 32><<<1, TILE>>>(in, out);
    strided<float, 33><<<1, TILE>>>(in, out);
    strided<char, 1><<<1, TILE>>>(in, out);
    strided<double, 1><<<1, TILE>>>(in, out);
    strided<double, 2><<<1, TILE>>>(in, out);
    strided<float4, 1><<<1, TILE>>>(in, out);
    strided<float4, 2><<<1, TILE>>>(in, out);
    broadcast<float, 32><<<1, TILE>>>(in, out);
    broadcast<float4, 4><<<1, TILE>>>(in, out);
    dim3 grid(SIDE / TILE, SIDE / TILE), block(TILE, TILE);
    transpose_directly<<<grid, block>>>(in, out);
    transpose<0><<<grid, block>>>(in, out);
    transpose<1><<<grid, block>>>(in, out);
    sum_of_four<<<1, TILE>>>(in, out);
    return cudaDeviceSynchronize();
}
