// verdict: FAILED [wrong-output]
// Right up to 288 squared, which is more than 70,000.
constexpr int BLOCK = 288;

__global__ void least(const float *in, float *out, int n) {
    __shared__ float by_warp[BLOCK / 32];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float value = in[min(i, n - 1)];
    for (int step = 16; step; step /= 2) value = fminf(value, __shfl_xor_sync(~0u, value, step));
    if (threadIdx.x % 32 == 0) by_warp[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x) return;
    for (float other : by_warp) value = fminf(value, other);
    out[blockIdx.x] = value;
}

void solve(const float *in, float *out, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    float *by_block;
    cudaMalloc(&by_block, blocks * sizeof(float));
    least<<<blocks, BLOCK>>>(in, by_block, n);
    least<<<1, BLOCK>>>(by_block, out, blocks);
    cudaFree(by_block);
}
