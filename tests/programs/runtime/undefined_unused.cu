// Undefined bytes reach the host, which never loads them; and libraries write where they were.
// input: 0 7 0 9
// output: copied 1 1
// output: overwritten 0 0
// output: padding 3
// output: reused 0 0
// output: scanned 2 16
// output: handled 3
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Padded {
    char small;
    int large;
};

__global__ void first_only(int *values) { values[0] = 1; }
__global__ void fields(Padded *padded) { padded->small = 1, padded->large = 2; }
__global__ void count_zeros(const int *values, int *results) {
    results[0] = results[1] = 0;
    for (int i = 0; i < 4; i++)
        if (values[i])
            results[1] += values[i];
        else
            results[0]++;
}

static int *device;

static void fetch(void *to) { cudaMemcpy(to, device, 16, cudaMemcpyDeviceToHost); }
static int by_value(Padded padded) { return padded.small + padded.large; }

static void fetch_to_stack() {
    int values[4];
    fetch(values);
}

static int scan_to_stack() {
    int values[4];
    sscanf("0 0 0 0", "%d %d %d %d", values, values + 1, values + 2, values + 3);
    return values[1] + values[2] + values[3];
}

int main() {
    cudaMalloc(&device, 16);
    first_only<<<1, 1>>>(device);
    int values[4], copy[4];
    fetch(values);
    memcpy(copy, values, sizeof copy);
    printf("copied %d %d\n", values[0], copy[0]);
    values[1] = 0;
    memset(copy, 0, sizeof copy);
    printf("overwritten %d %d\n", values[1], copy[3]);

    Padded padded, *on_device;
    cudaMalloc(&on_device, sizeof padded);
    fields<<<1, 1>>>(on_device);
    cudaMemcpy(&padded, on_device, sizeof padded, cudaMemcpyDeviceToHost);
    printf("padding %d\n", by_value(padded));

    int *heap = (int *)malloc(4000);
    fetch(heap + 100);
    free(heap);
    heap = (int *)calloc(4000, 1);
    fetch_to_stack();
    printf("reused %d %d\n", heap[102], scan_to_stack());

    int *input, *results;
    cudaMallocManaged(&input, 16), cudaMallocManaged(&results, 8);
    for (int i = 0; i < 4; i++) scanf("%d", &input[i]);
    count_zeros<<<1, 1>>>(input, results);
    cudaDeviceSynchronize();
    printf("scanned %d %d\n", results[0], results[1]);

    int failures = cudaMalloc(&heap, 1ull << 40) != cudaSuccess;
    cudaError_t status = cudaSetDevice(3);
    cudaGetLastError();
    first_only<<<0, 1>>>(device);
    cudaMemset(device, 0, 17);
    printf("handled %d\n",
           failures + (status != cudaSuccess) + (cudaPeekAtLastError() != cudaSuccess));
}
