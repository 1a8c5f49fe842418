// The same runtime under HIP's names.
// run: --warp-size 64
// output: 64 lanes, 64
// output: 3 6 9 12
// output: hipErrorInvalidConfiguration (invalid configuration argument)
// output: hipErrorOutOfMemory hipErrorInvalidHandle hipSuccess
#include <hip/hip_runtime.h>
#include <stdio.h>

__constant__ int factor;

template <class T, int STEP> __global__ void scale(T *values) {
    values[threadIdx.x * STEP] *= factor;
}
__global__ void nothing() {}

int main() {
    hipDeviceProp_t properties;
    int lanes, three = 3, *host, *device;
    hipGetDeviceProperties(&properties, 0);
    hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0);
    printf("%d lanes, %d\n", properties.warpSize, lanes);

    hipStream_t stream;
    hipStreamCreateWithFlags(&stream, hipStreamNonBlocking);
    hipHostMalloc(&host, 16, hipHostMallocMapped | hipHostMallocCoherent);
    hipMalloc(&device, 16);
    for (int i = 0; i < 4; i++) host[i] = i + 1;
    hipMemcpyToSymbol(HIP_SYMBOL(factor), &three, sizeof three);
    hipMemcpyAsync(device, host, 16, hipMemcpyHostToDevice, stream);
    hipLaunchKernelGGL(HIP_KERNEL_NAME(scale<int, 1>), dim3(1), dim3(4), 0, stream, device);
    hipLaunchKernelGGL((scale<int, 2>), 1, 1, 0, stream, device);
    hipMemcpyWithStream(host, device, 16, hipMemcpyDeviceToHost, stream);
    printf("%d %d %d %d\n", host[0] / 3, host[1], host[2], host[3]);

    hipLaunchKernelGGL(nothing, 1, 2048, 0, 0);
    hipError_t error = hipGetLastError();
    printf("%s (%s)\n", hipGetErrorName(error), hipGetErrorString(error));
    const char *too_large = hipGetErrorName(hipMalloc(&device, 1ull << 40));
    const char *no_event = hipGetErrorName(hipEventDestroy(nullptr));
    printf("%s %s %s\n", too_large, no_event, hipGetErrorName(hipHostFree(host)));
    hipHostFree(host); // error: api-error hipHostFree failed with hipErrorInvalidValue
}
