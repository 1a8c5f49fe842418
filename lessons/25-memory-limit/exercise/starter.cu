#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__device__ float change(float value) { return 2 * value + 1; }

__global__ void change_all(const float *in, float *out, int n) {
    // TODO: four values at a time.
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) out[i] = change(in[i]);
}

// TODO: fewer threads will do.
void solve(const float *in, float *out, int n) { change_all<<<n / BLOCK + 1, BLOCK>>>(in, out, n); }
