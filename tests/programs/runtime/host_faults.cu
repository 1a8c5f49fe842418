// What host code can do wrong and still go on.
// output: ...
#include <numeric>
#include <stdio.h>
#include <string.h>
#include <vector>

__device__ int on_device;
__managed__ int shared;

__global__ void first_only(int *values) { values[0] = 1; }
__global__ void set_shared() { shared = 1; }

static void undefined_values() {
    int *device, *managed, *pinned, stack[4], again[4], copy[4];
    std::vector<int> heap(4);
    cudaMalloc(&device, 16), cudaMallocManaged(&managed, 16), cudaMallocHost(&pinned, 16);
    first_only<<<1, 1>>>(device);
    first_only<<<1, 1>>>(managed);
    cudaMemcpy(stack, device, 16, cudaMemcpyDeviceToHost);
    cudaMemcpy(heap.data(), device, 16, cudaMemcpyDeviceToHost);
    cudaMemcpy(pinned, device, 16, cudaMemcpyDeviceToHost); // warning: uninitialized values[3]
    cudaMemcpy(again, device, 16, cudaMemcpyDeviceToHost);
    memcpy(copy, again, sizeof copy);
    int sum = stack[2];                                  // warning: uninitialized values[2]
    sum += copy[1];                                      // warning: uninitialized
    sum += std::accumulate(heap.begin(), heap.end(), 0); // warning: uninitialized values[1]
    managed[1] += pinned[3];                             // warning: uninitialized values[1]
    printf("%d\n", sum + managed[4]);                    // error: out-of-bounds
}

static void unchecked_calls() {
    int *device, host[8] = {};
    cudaMalloc(&device, 1ull << 40); // error: api-error cudaErrorMemoryAllocation
    cudaMalloc(&device, 16);
    cudaError_t unread =
        cudaMemcpy(device, host, 32, cudaMemcpyHostToDevice); // error: api-error cudaMemcpy
    cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice); // error: api-error cudaErrorInvalidValue
    cudaMemcpyToSymbol("on_device", host, 4);             // error: api-error cudaErrorInvalidSymbol
    first_only<<<1, 1, 1 << 20>>>(device);                // error: api-error first_only
    first_only<<<2147483647, 1024>>>(device);             // error: step-limit
    cudaFree(device);
    cudaFree(device); // error: api-error cudaFree
}

static void no_waiting() {
    set_shared<<<1, 1>>>();
    printf("%d\n", shared); // error: unsynchronized-host-access
    int *device, *pinned;
    cudaMalloc(&device, 4), cudaMallocHost(&pinned, 4);
    cudaMemset(device, 0, 4);
    cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost);
    printf("%d\n", *pinned); // error: unsynchronized-host-access
}

int main() {
    undefined_values(), unchecked_calls(), no_waiting();
    on_device = 1; // error: device-pointer
    int *managed;
    cudaMallocManaged(&managed, 4);
    cudaFree(managed);
    return *managed; // error: use-after-free
}
