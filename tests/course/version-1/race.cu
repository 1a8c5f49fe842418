// The findings and the trace beside this file were written for it in version 1 of their formats.
__global__ void shift(int *out) {
    __shared__ int tile[4];
    int t = threadIdx.x;
    tile[t] = t;
    out[t] = tile[(t + 1) % 4];
    __syncthreads();
}

int main() {
    int *out;
    cudaMalloc(&out, 4 * sizeof(int));
    shift<<<1, 4>>>(out);
    cudaDeviceSynchronize();
    cudaFree(out);
}
