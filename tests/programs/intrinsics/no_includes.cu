// What is visible without an #include, and the header names that programs add by habit.
#include <new>

struct Point {
    int x;
    __device__ Point(int x) : x(x) {}
};

__global__ void __launch_bounds__(32, 1) visible(const float *in, unsigned long long *scratch) {
    uint3 index = threadIdx;
    dim3 size = blockDim;
    auto copy = gridDim;
    Point *point = new (scratch) Point(index.x + size.y + copy.x);
    float2 pair;
    memset(&pair, 0, sizeof pair);
    memcpy(&pair.y, in, sizeof(float));
    long long start = clock64();
    __nanosleep(10);
    assert(clock64() >= start && !std::isnan(pair.x));
    printf("%d %g %g %ld %d\n", point->x, sqrt(__ldg(in)), std::pow(pair.y, 2), std::abs(-3L),
           (int)sizeof sqrt(*in));
    // output: 2 1.5 5.0625 3 4
}

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <device_launch_parameters.h>
#include <math_constants.h>

static_assert(alignof(char2) == 2 && alignof(float2) == 8 && alignof(short4) == 8);
static_assert(alignof(int4) == 16 && alignof(double2) == 16 && sizeof(float3) == 12);

int main() {
    float *in;
    cudaMallocManaged(&in, 16);
    *in = 2.25f;
    visible<<<1, dim3(1, 1)>>>(in, (unsigned long long *)in + 1);
    cudaDeviceSynchronize();
    printf("%d %g %g %.4f %.4f\n", min(3, 4), max(1.5f, 2.0), rsqrtf(0.25f), erfinv(0.5),
           CUDART_PI_F);
    // output: 3 2 2 0.4769 3.1416
}
