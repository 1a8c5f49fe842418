// verdict: PASSED
// The largest block, so the last case has more than a million cells.
constexpr int THREADS = 1024;

__device__ int scan_warp(int value) {
    for (int distance = 1; distance < 32; distance *= 2) {
        int left = __shfl_up_sync(0xffffffff, value, distance);
        if (threadIdx.x % 32 >= distance) value += left;
    }
    return value;
}

__global__ void scan(const int *from, int *to, int *totals, int count) {
    __shared__ int warps[32];
    int i = blockIdx.x * THREADS + threadIdx.x, warp = threadIdx.x / 32;
    int value = scan_warp(i < count ? from[i] : 0);
    if (threadIdx.x % 32 == 31) warps[warp] = value;
    __syncthreads();
    if (warp == 0) warps[threadIdx.x] = scan_warp(warps[threadIdx.x]);
    __syncthreads();
    if (warp > 0) value += warps[warp - 1];
    if (i < count) to[i] = value;
    if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = value;
}

__global__ void add(int *to, const int *totals, int count) {
    int i = (blockIdx.x + 1) * THREADS + threadIdx.x;
    if (i < count) to[i] += totals[blockIdx.x];
}

void solve(const int *in, int *out, int n) {
    if (n <= 0) return;
    int blocks = (n + THREADS - 1) / THREADS, *totals;
    cudaMallocManaged(&totals, 2 * blocks * sizeof(int));
    scan<<<blocks, THREADS>>>(in, out, totals, n);
    if (blocks > 1) {
        solve(totals, totals + blocks, blocks);
        add<<<blocks - 1, THREADS>>>(out, totals + blocks, n);
    }
    cudaDeviceSynchronize();
    cudaFree(totals);
}
