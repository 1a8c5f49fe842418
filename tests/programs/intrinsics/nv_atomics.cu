// nvcc's built-in atomics. The release and the acquire order `message`, so there is no race.
// schedules: all
// output: 2016 -64 63 0 ffffffff 0 64 32
// output: 5 6 7 0 8 1 9
// output: received 42
#include <stdio.h>

#define RELAXED __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE

__device__ int sum, difference, largest, smallest = 99, flag, message;
__device__ unsigned some, every = ~0u, odd;
__device__ unsigned long long count;
__device__ float half_count;

__global__ void update() {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    __nv_atomic_add(&sum, i, RELAXED);
    __nv_atomic_fetch_sub(&difference, 1, RELAXED);
    __nv_atomic_max(&largest, i, RELAXED);
    __nv_atomic_fetch_min(&smallest, i, RELAXED);
    __nv_atomic_or(&some, 1u << i % 32, RELAXED);
    __nv_atomic_fetch_and(&every, ~(1u << i % 32), RELAXED);
    __nv_atomic_xor(&odd, 1u << i % 32, RELAXED);
    __nv_atomic_fetch_add(&count, 1, __NV_ATOMIC_RELAXED);
    __nv_atomic_add(&half_count, 0.5f, RELAXED);
}

__global__ void exchange() {
    printf("%d %d %d %d %x %x %llu %g\n", sum, difference, largest, smallest, some, every | odd, count,
           half_count);
    int five = 5, seven = 7, nine = 9, loaded, replaced, expected = 0;
    __nv_atomic_store(&sum, &five, RELAXED);
    int first = __nv_atomic_exchange_n(&sum, 6, RELAXED);
    __nv_atomic_exchange(&sum, &seven, &replaced, RELAXED);
    __nv_atomic_load(&sum, &loaded, RELAXED);
    __nv_atomic_store_n(&sum, 8, RELAXED);
    bool missed = __nv_atomic_compare_exchange_n(&sum, &expected, 1, false, __NV_ATOMIC_RELAXED, RELAXED);
    bool hit = __nv_atomic_compare_exchange(&sum, &expected, &nine, false, __NV_ATOMIC_RELAXED, RELAXED);
    printf("%d %d %d %d %d %d %d\n", first, replaced, loaded, missed, expected, hit, sum);
}

__global__ void pass_message() {
    if (blockIdx.x == 1) {
        message = 42;
        __nv_atomic_thread_fence(__NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
        __nv_atomic_store_n(&flag, 1, RELAXED);
        return;
    }
    while (!__nv_atomic_load_n(&flag, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE)) continue;
    printf("received %d\n", message);
}

int main() {
    update<<<2, 32>>>();
    exchange<<<1, 1>>>();
    pass_message<<<2, 1>>>();
    cudaDeviceSynchronize();
}
