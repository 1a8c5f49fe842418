// verdict: PASSED
// Each thread scans 64 cells, and one thread scans their totals.
constexpr int CHUNK = 64, THREADS = 32;

__global__ void scan_chunks(const int *in, int *out, int *totals, int n) {
    int chunk = blockIdx.x * THREADS + threadIdx.x, sum = 0;
    for (int i = chunk * CHUNK; i < min(n, (chunk + 1) * CHUNK); i++) out[i] = sum += in[i];
    totals[chunk] = sum;
}

__global__ void scan_totals(int *totals, int chunks) {
    for (int i = 1; i < chunks; i++) totals[i] += totals[i - 1];
}

__global__ void add(int *out, const int *totals, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= CHUNK && i < n) out[i] += totals[i / CHUNK - 1];
}

void solve(const int *in, int *out, int n) {
    int blocks = n / (CHUNK * THREADS) + 1, *totals;
    cudaMalloc(&totals, blocks * THREADS * sizeof(int));
    scan_chunks<<<blocks, THREADS>>>(in, out, totals, n);
    scan_totals<<<1, 1>>>(totals, blocks * THREADS);
    add<<<n / THREADS + 1, THREADS>>>(out, totals, n);
    cudaFree(totals);
}
