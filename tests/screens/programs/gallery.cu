// One small kernel for each view of the stepper.
#include <cstdio>

__global__ void smooth(const int *in, int *out) {
    __shared__ int window[1 + 6 + 1];
    int t = threadIdx.x, i = blockIdx.x * 6 + t;
    window[t + 1] = in[i + 1];
    if (t == 0) window[0] = in[i];
    if (t == 5) window[7] = in[i + 2];
    __syncthreads();
    out[i] = window[t] + window[t + 1] + window[t + 2];
}

__global__ void transpose(const int *in, int *out) {
    __shared__ int tile[4][4];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[y * 4 + x];
    __syncthreads();
    out[y * 4 + x] = tile[x][y];
}

__global__ void halve(const int *in, int *out) {
    int v = in[threadIdx.x];
    v += __shfl_down_sync(0xff, v, 4);
    out[threadIdx.x] = __ballot_sync(0xff, threadIdx.x < 4 && v > 6);
}

__global__ void draw(int *counter, int *owners) {
    for (int ticket; (ticket = atomicAdd(counter, 1)) < 10;) owners[ticket] = threadIdx.x;
}

__global__ void stride(const int *in) {
    __shared__ int column[8 * 32];
    column[threadIdx.x * 32] = in[threadIdx.x * 16];
}

__global__ void ramp(int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 512 < 300) out[i] = i;
}

__global__ void listen(volatile int *mail, int *out) {
    while (mail[0] == 0) continue;
    out[0] = mail[0];
}

int main() {
    int host[4096], *in, *out, *big, *mail;
    for (int i = 0; i < 4096; i++) host[i] = i;
    cudaMalloc(&in, 128 * sizeof(int));
    cudaMalloc(&out, 16 * sizeof(int));
    cudaMalloc(&big, sizeof host);
    cudaMallocHost(&mail, sizeof(int));
    cudaMemcpy(in, host, 128 * sizeof(int), cudaMemcpyHostToDevice);
    *mail = 0;
    smooth<<<2, 6>>>(in, out);
    transpose<<<1, dim3(4, 4)>>>(in, out);
    halve<<<1, 8>>>(in, out);
    draw<<<1, 4>>>(in, out);
    stride<<<1, 8>>>(in);
    ramp<<<4, 1024>>>(big);
    cudaDeviceSynchronize();
    listen<<<1, 1>>>(mail, out);
    cudaStreamQuery(0);
    *(volatile int *)mail = 42;
    cudaDeviceSynchronize();
}
