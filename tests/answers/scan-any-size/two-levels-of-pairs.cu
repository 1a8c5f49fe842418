// verdict: FAILED [wrong-output]
// Two cells for each of 512 threads, and one block for the sums: right up to a million cells.
constexpr int BLOCK = 512, SPAN = 2 * BLOCK;

__global__ void tree(const int *in, int *out, int *sums, int n) {
    __shared__ int tile[SPAN];
    int t = threadIdx.x, base = blockIdx.x * SPAN;
    for (int i = t; i < SPAN; i += BLOCK) tile[i] = base + i < n ? in[base + i] : 0;
    for (int half = 1; half < SPAN; half *= 2) {
        __syncthreads();
        int middle = t / half * 2 * half + half;
        tile[middle + t % half] += tile[middle - 1];
    }
    __syncthreads();
    for (int i = t; i < SPAN && base + i < n; i += BLOCK) out[base + i] = tile[i];
    if (t == 0 && sums) sums[blockIdx.x] = tile[SPAN - 1];
}

__global__ void spread(int *out, const int *sums, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= SPAN && i < n) out[i] += sums[i / SPAN - 1];
}

void solve(const int *in, int *out, int n) {
    if (n == 0) return;
    int blocks = (n + SPAN - 1) / SPAN, *sums;
    cudaMalloc(&sums, blocks * sizeof(int));
    tree<<<blocks, BLOCK>>>(in, out, sums, n);
    tree<<<1, BLOCK>>>(sums, sums, nullptr, blocks);
    spread<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(out, sums, n);
    cudaFree(sums);
}
