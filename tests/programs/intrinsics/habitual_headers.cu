// Course code includes these parts of the toolkit by name, although cuda_runtime.h has them all.
// output: 4
#include <driver_functions.h>
#include <channel_descriptor.h>
#include <texture_types.h>
#include <common_functions.h>
#include <sm_30_intrinsics.h>

__global__ void kernel(cudaExtent extent) { printf("%d\n", (int)extent.width); }

int main() {
    kernel<<<1, 1>>>(make_cudaExtent(4, 1, 1));
    cudaDeviceSynchronize();
}
