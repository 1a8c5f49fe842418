// What nvcc lets pass and clang alone would not.
// output: 5 1 0 << <not a launch>> > (
// clang-format off
#include "parts/lane.cuh"

template <class T> __global__ void lanes(T *out) {
#pragma unroll
    if (threadIdx.x == 5) out[0] = lane_number();
#pragma unroll 0
    for (int i = 0; i < 1; i++) if (threadIdx.x == 0) out[1] = 1;
}

__global__ void stray(int *out) { out[3] = 0; } // error: out-of-bounds

int main() {
    int *out;
    cudaMallocManaged(&out, 3 * sizeof *out);
    out[2] = 0;
    lanes<int> << <1, 64 >> 1 >> > (out);
    stray < < < 1, 1 > > >(out);
    cudaDeviceSynchronize();
    printf("%d %d %d << <not a launch>> > (\n", out[0], out[1], out[2]);
}
