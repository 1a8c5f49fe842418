// verdict: FAILED [depth]
__global__ void sum(const int *in, int *out, int n) {
    int i = blockIdx.x * 64 + threadIdx.x, total = 0;
    if (i >= n) return;
    for (int j = 0; j <= i; j++) total += in[j];
    out[i] = total;
}

void solve(const int *in, int *out, int n) { sum<<<n / 64 + 1, 64>>>(in, out, n); }
