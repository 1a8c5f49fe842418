// verdict: PASSED
// Two cells for each thread, a block that is chosen by n, and a main() and macros of its own.
#include <cstdio>
#define T 2
#define count n

__global__ void tree(const int *in, int *out, int *sums, int n) {
    extern __shared__ int s[];
    int t = threadIdx.x, width = T * blockDim.x, base = blockIdx.x * width;
    for (int i = t; i < width; i += blockDim.x) s[i] = base + i < count ? in[base + i] : 0;
    for (int d = 1; d < width; d *= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * d - 1;
        if (i < width) s[i] += s[i - d];
    }
    for (int d = width / 4; d > 0; d /= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * d - 1;
        if (i + d < width) s[i + d] += s[i];
    }
    __syncthreads();
    for (int i = t; i < width && base + i < n; i += blockDim.x) out[base + i] = s[i];
    if (t == 0) sums[blockIdx.x] = s[width - 1];
}

__global__ void spread(int *out, const int *sums, int width, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= width && i < n) out[i] += sums[i / width - 1];
}

extern "C" void solve(const int *__restrict__ in, int *out, int n) {
    if (n == 0) return;
    int threads = 1, *sums, *scanned;
    while (T * threads < n && threads < 64) threads *= 2;
    int blocks = (n + T * threads - 1) / (T * threads);
    cudaMalloc(&sums, blocks * sizeof(int));
    cudaMalloc(&scanned, blocks * sizeof(int));
    tree<<<blocks, threads, T * threads * sizeof(int)>>>(in, out, sums, n);
    if (blocks > 1) {
        solve(sums, scanned, blocks);
        spread<<<(n + threads - 1) / threads, threads>>>(out, scanned, T * threads, n);
    }
    cudaFree(sums);
    cudaFree(scanned);
}

int main() { puts("my own test"); }
