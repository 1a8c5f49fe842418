// verdict: PASSED
// A launch for each round, with copies from device to device.
#include <hip/hip_runtime.h>

__global__ void round_of(const int *from, int *to, int offset, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) to[i] = from[i] + (i >= offset ? from[i - offset] : 0);
}

void solve(const int *in, int *out, int n) {
    int *copy;
    hipMalloc(&copy, n * sizeof(int));
    hipMemcpy(out, in, n * sizeof(int), hipMemcpyDeviceToDevice);
    for (int offset = 1; offset < n; offset *= 2) {
        hipMemcpy(copy, out, n * sizeof(int), hipMemcpyDeviceToDevice);
        round_of<<<(n + 95) / 96, 96>>>(copy, out, offset, n);
    }
    hipFree(copy);
}
