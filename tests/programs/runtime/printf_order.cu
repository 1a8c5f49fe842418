// When a kernel's printf reaches the output: the order of each pair of lines is an H100's, with
// CUDA 13.0. There, output may also appear by itself while the host sleeps.
#include <stdio.h>
#include <unistd.h>

__global__ void say(int number) { printf("kernel %d\n", number); }
__global__ void nothing() {}
static void call_back(void *) { printf("host function\n"); }

// The pause lets a real kernel finish, so that only the call decides.
#define AFTER_KERNEL(...)                                                                          \
    (say<<<1, 1>>>(++number), usleep(20000), __VA_ARGS__, printf("after %s\n", #__VA_ARGS__),      \
     cudaDeviceSynchronize())

int main() {
    int number = 0, value = 0, *device, *spare;
    cudaEvent_t event;
    cudaMalloc(&device, sizeof value), cudaMalloc(&spare, sizeof value), cudaEventCreate(&event);
    nothing<<<1, 1>>>();
    cudaMemset(device, 0, sizeof value);
    AFTER_KERNEL(nothing<<<1, 1>>>());
    AFTER_KERNEL(cudaMemset(device, 0, sizeof value));
    AFTER_KERNEL(cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice));
    AFTER_KERNEL(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    AFTER_KERNEL(cudaMemcpyAsync(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    AFTER_KERNEL(cudaStreamQuery(0));
    AFTER_KERNEL(cudaStreamSynchronize(0));
    AFTER_KERNEL(cudaEventRecord(event), cudaEventSynchronize(event));
    AFTER_KERNEL(cudaLaunchHostFunc(0, call_back, 0), usleep(20000));
    AFTER_KERNEL(cudaFree(spare));
    AFTER_KERNEL(cudaDeviceReset());
}
