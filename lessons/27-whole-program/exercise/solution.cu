#include <cstdio>
#include <cuda_runtime.h>

__global__ void cube(const int *in, int *out) {
    int i = threadIdx.x;
    out[i] = in[i] * in[i] * in[i];
}

int main() {
    int n, values[1024], cubes[1024] = {0};
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &values[i]) != 1) return 1;

    size_t bytes = n * sizeof(int);
    int *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, values, bytes, cudaMemcpyHostToDevice);
    cube<<<1, n>>>(in, out);
    cudaMemcpy(cubes, out, bytes, cudaMemcpyDeviceToHost);
    cudaFree(in);
    cudaFree(out);

    for (int i = 0; i < n; i++) printf("%d\n", cubes[i]);
    return 0;
}
