#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__device__ float change(float value) { return 2 * value + 1; }

__global__ void change_all(const float *in, float *out, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n / 4) {
        float4 q = ((const float4 *)in)[i];
        ((float4 *)out)[i] = make_float4(change(q.x), change(q.y), change(q.z), change(q.w));
    }
    int tail = n / 4 * 4 + i;
    if (tail < n) out[tail] = change(in[tail]);
}

void solve(const float *in, float *out, int n) {
    change_all<<<n / (4 * BLOCK) + 1, BLOCK>>>(in, out, n);
}
