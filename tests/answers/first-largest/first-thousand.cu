// verdict: FAILED [wrong-output]
// One block, however long the input is. A key holds the value and, reversed, its index.
__global__ void search(const int *in, int *index, int n) {
    __shared__ int best;
    if (threadIdx.x == 0) best = 0;
    __syncthreads();
    if (threadIdx.x < n) atomicMax(&best, (in[threadIdx.x] + 100) * 1024 + 1023 - threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0) *index = 1023 - best % 1024;
}

void solve(const int *in, int *index, int n) { search<<<1, 1024>>>(in, index, n); }
