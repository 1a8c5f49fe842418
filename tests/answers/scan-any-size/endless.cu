// verdict: FAILED [step-limit]
__global__ void scan(const int *in, int *out, int n) {
    for (int offset = 0; offset < n; offset *= 2) out[threadIdx.x] += 1;
}

void solve(const int *in, int *out, int n) { scan<<<1, 1>>>(in, out, n); }
