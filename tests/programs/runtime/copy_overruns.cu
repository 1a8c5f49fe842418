// Copies that are larger than the host's array. CUDA returns cudaSuccess for all of them.
#include <stdlib.h>
#include <thread>
#include <vector>

constexpr int COUNT = 100, BYTES = COUNT * sizeof(int);

static void exact_fits(int *device) {
    int local[COUNT] = {}, *block = (int *)malloc(8);
    std::vector<int> vector(COUNT);
    block = (int *)realloc(block, BYTES);
    cudaMemcpy(device, local, BYTES, cudaMemcpyHostToDevice);
    cudaMemcpy(block, device, BYTES, cudaMemcpyDeviceToHost);
    cudaMemcpy(vector.data() + 1, device, BYTES - 4, cudaMemcpyDeviceToHost);
    cudaMemcpy2D(block, 44, device, 4, 4, 10, cudaMemcpyDeviceToHost);
    free(block);
}

static void address_of_pointer(int *device) {
    int *host = new int[COUNT];
    cudaMemcpy(device, &host, BYTES, cudaMemcpyHostToDevice); // error: out-of-bounds a variable
    delete[] host;
}

int main() {
    int *device, *block = (int *)calloc(COUNT, 1);
    cudaMalloc(&device, BYTES);
    exact_fits(device);
    std::thread(exact_fits, device).join();
    address_of_pointer(device);
    cudaMemcpy(device, block, BYTES, cudaMemcpyHostToDevice); // error: out-of-bounds reads 400 bytes
    // malloc's padding takes this one, so nothing crashes.
    cudaMemcpy(block, device, COUNT + 1, cudaMemcpyDeviceToHost); // error: out-of-bounds writes 101
    free(block);
}
