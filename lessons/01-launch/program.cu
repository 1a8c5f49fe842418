// Eight threads each square one number.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void square(const int *in, int *out) {
    int t = threadIdx.x;
    int value = in[t];
    out[t] = value * value;
}

int main() {
    int values[8] = {3, 1, 4, 1, 5, 9, 2, 6};
    int squares[8];

    int *in, *out;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof squares);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);

    square<<<1, 8>>>(in, out);

    cudaMemcpy(squares, out, sizeof squares, cudaMemcpyDeviceToHost);
    printf("squares:");
    for (int i = 0; i < 8; i++) printf(" %d", squares[i]);
    printf("\n");

    cudaFree(in);
    cudaFree(out);
    return 0;
}
