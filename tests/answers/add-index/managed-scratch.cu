// verdict: PASSED
// Data waits in managed memory between two launches, while the host writes beside it.
__global__ void fetch(const int *in, int *scratch) { scratch[1 + threadIdx.x] = in[threadIdx.x]; }

__global__ void add(const int *scratch, int *out) {
    out[threadIdx.x] = scratch[1 + threadIdx.x] + threadIdx.x + (scratch[0] != (int)0xa5a500a5);
}

void solve(const int *in, int *out, int n) {
    int *scratch;
    cudaMallocManaged(&scratch, (n + 1) * sizeof(int));
    fetch<<<1, n>>>(in, scratch);
    cudaDeviceSynchronize();
    scratch[0] = 0xa5a500a5;
    add<<<1, n>>>(scratch, out);
    cudaFree(scratch);
}
