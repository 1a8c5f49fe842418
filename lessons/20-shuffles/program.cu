// The lanes of a warp exchange values with no shared memory and no barrier.
#include <climits>
#include <cstdio>
#include <cuda_runtime.h>

constexpr unsigned EIGHT_LANES = 0xff;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void shuffles(int *pick, int *up, int *down, int *swap, int width) {
    int lane = threadIdx.x;
    int value = 10 + lane;
    pick[lane] = __shfl_sync(EIGHT_LANES, value, 2, width);
    up[lane] = __shfl_up_sync(EIGHT_LANES, value, 1, width);
    down[lane] = __shfl_down_sync(EIGHT_LANES, value, 1, width);
    swap[lane] = __shfl_xor_sync(EIGHT_LANES, value, 1, width);
}

__global__ void votes(const int *in, int *before) {
    int lane = threadIdx.x;
    unsigned odd = __ballot_sync(EIGHT_LANES, in[lane] % 2);
    before[lane] = __popc(odd & ((1u << lane) - 1));
}

__global__ void find_max(const int *in, int *largest, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = i < n ? in[i] : INT_MIN;
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value = max(value, __shfl_down_sync(ALL_LANES, value, offset));
    if (threadIdx.x % warpSize == 0) atomicMax(largest, value);
}

void print(const char *name, const int *cells) {
    printf("%s:", name);
    for (int i = 0; i < 8; i++) printf(" %d", cells[i]);
    printf("\n");
}

int main() {
    constexpr int n = 50;
    int *pick, *up, *down, *swap, *before, *in, *largest;
    cudaMallocManaged(&pick, 8 * sizeof(int));
    cudaMallocManaged(&up, 8 * sizeof(int));
    cudaMallocManaged(&down, 8 * sizeof(int));
    cudaMallocManaged(&swap, 8 * sizeof(int));
    cudaMallocManaged(&before, 8 * sizeof(int));
    cudaMallocManaged(&in, n * sizeof(int));
    cudaMallocManaged(&largest, sizeof(int));
    for (int i = 0; i < n; i++) in[i] = i * 37 % 101;
    *largest = INT_MIN;

    for (int width = 8; width >= 4; width /= 2) {
        shuffles<<<1, 8>>>(pick, up, down, swap, width);
        cudaDeviceSynchronize();
        printf("width %d\n", width);
        print("pick", pick);
        print("up", up);
        print("down", down);
        print("swap", swap);
    }

    votes<<<1, 8>>>(in, before);
    find_max<<<1, 64>>>(in, largest, n);
    cudaDeviceSynchronize();
    print("odd values before", before);
    printf("largest: %d\n", *largest);

    cudaFree(pick);
    cudaFree(up);
    cudaFree(down);
    cudaFree(swap);
    cudaFree(before);
    cudaFree(in);
    cudaFree(largest);
    return 0;
}
