// Arrays of the host's that are too small for a copy, or were never filled.
#include <stdio.h>
#include <stdlib.h>
#include <vector>

constexpr int COUNT = 64, LARGE = 1 << 18;

struct Tagged {
    unsigned char tag; // 0xed and the padding after it look like memory that was never written
    int value;
};

static int totals[COUNT / 2], after_totals[COUNT];

__global__ void test_heap(int *cell) { *cell = *cell > 0 ? *cell : 1; }  // error: uninitialized
__global__ void test_stack(int *cell) { *cell = *cell > 0 ? *cell : 1; } // error: uninitialized
__global__ void test_large(int *cell) { *cell = *cell > 0 ? *cell : 1; } // error: uninitialized
__global__ void test_filled(int *cell) { *cell = *cell > 0 ? *cell : 1; }
__global__ void test_tag(Tagged *item) {
    if (item->tag == 0xed) item->value++;
}

int main(int count, char **) {
    int *device, on_stack[COUNT], *half = new int[COUNT], *large = (int *)malloc(4 * LARGE);
    cudaMalloc(&device, 4 * LARGE);
    for (int i = 0; i < COUNT / 2; i++) half[i] = large[i] = 0;
    cudaMemcpy(device, half, 4 * COUNT, cudaMemcpyHostToDevice); // error: uninitialized host memory
    test_filled<<<1, 1>>>(device + COUNT / 2 - 1);
    test_heap<<<1, 1>>>(device + COUNT / 2);
    for (int i = 1; i < COUNT; i++) on_stack[i] = i;
    cudaMemcpy(device, on_stack, sizeof on_stack, cudaMemcpyHostToDevice);
    test_stack<<<1, 1>>>(device);
    cudaMemcpy(device, large, 4 * LARGE, cudaMemcpyHostToDevice);
    test_filled<<<1, 1>>>(device);
    test_large<<<1, 1>>>(device + LARGE - 1);
    cudaMemcpy(device, calloc(LARGE, 4), 4 * LARGE, cudaMemcpyHostToDevice);
    test_filled<<<1, 1>>>(device + LARGE - 1);

    Tagged *items = (Tagged *)malloc(2 * sizeof *items);
    for (int i = 0; i < 2; i++) items[i].tag = 0xec + i, items[i].value = 0;
    cudaMemcpy(device, items, 2 * sizeof *items, cudaMemcpyHostToDevice);
    test_tag<<<1, 1>>>((Tagged *)device + 1);

    std::vector<int> vector(COUNT);
    int grid[2][COUNT / 2] = {}, sized[COUNT * count];
    cudaMemcpy(&grid[0][0], device + 8, sizeof grid, cudaMemcpyDeviceToHost);
    cudaMemcpy(sized + 1, device + 8, sizeof sized - 4, cudaMemcpyDeviceToHost);
    cudaMemcpy(device, &vector[8], 4 * COUNT, cudaMemcpyHostToDevice); // error: out-of-bounds
    cudaMemcpy(device, grid[1], 4 * COUNT, cudaMemcpyHostToDevice);    // error: out-of-bounds
    cudaMemcpy(device, sized + count, 4 * COUNT, cudaMemcpyDefault);   // error: out-of-bounds
    cudaMemcpyAsync(device, totals, 4 * COUNT, cudaMemcpyDefault);     // error: out-of-bounds
    return after_totals[0];
}
