// One race a kernel. Each is found whichever way the threads happen to fall.
// schedules: all
#include <cuda/atomic>
#include <initializer_list>

__global__ void in_one_warp(int *data, int *flags) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    tile[t] = t;
    __syncthreads();
    if (t == 1 || t == 2) tile[t] += tile[t - 1]; // error: race thread 2 reads tile[1] while thread 1
}

__global__ void warp_sync_for_a_block(int *data, int *flags) {
    __shared__ int tile[64];
    tile[threadIdx.x] = 1; // error: race
    __syncwarp();
    data[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x ^ 32];
}

__global__ void one_byte_of_a_word(int *data, int *flags) {
    if (blockIdx.x == 0 && threadIdx.x == 0) data[3] = 7;
    if (blockIdx.x == 2 && threadIdx.x == 9) *flags = ((char *)data)[14]; // error: race data[3]
}

__global__ void lost_update(int *data, int *flags) {
    data[0] += 1; // error: race data[0]
}

__global__ void same_value(int *data, int *flags) {
    data[0] = 1; // warning: race both write the same value to data[0]
}

__global__ void different_values(int *data, int *flags) {
    if (threadIdx.x == 0) data[0] = blockIdx.x; // error: race may be writing
}

__global__ void plain_against_atomic(int *data, int *flags) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *data = 0; // error: race
    atomicAdd(data, 1);
}

__global__ void narrow_scope(int *data, int *flags) {
    atomicAdd_block(data, 1); // error: race
}

__global__ void write_after_the_fence(int *data, int *flags) {
    if (threadIdx.x) return;
    __threadfence();
    data[blockIdx.x] = 1; // error: race
    if (atomicAdd(flags, 1) == 2) data[3] = data[0] + data[1] + data[2];
}

__global__ void narrow_fence(int *data, int *flags) {
    if (threadIdx.x) return;
    data[blockIdx.x] = 1; // error: race
    __threadfence_block();
    if (atomicAdd(flags, 1) == 2) data[3] = data[0] + data[1] + data[2];
}

__global__ void relaxed_flag(int *data, int *flags) {
    cuda::atomic_ref<int, cuda::thread_scope_device> turn(*flags);
    if (threadIdx.x || blockIdx.x > 1) return;
    while (turn.load(cuda::memory_order_relaxed) != blockIdx.x) {}
    if (blockIdx.x == 0) data[0] = 1; // error: race
    if (blockIdx.x == 1) data[1] = data[0];
    turn.store(1, cuda::memory_order_release);
}

// The writer waits for the first reader and the last, but not for the one between.
__global__ void forgotten_reader(int *data, int *flags) {
    if (threadIdx.x) return;
    data[1 + blockIdx.x] = data[0]; // error: race
    __threadfence();
    if (blockIdx.x != 1 && atomicAdd(flags, 1) == 1) data[0] = 5;
}

// Someone waits on the word, but its updates can still be lost.
__global__ void volatile_counter(int *data, int *flags) {
    volatile int *count = flags;
    if (threadIdx.x) return;
    *count = *count + 1; // error: race flags[0]
    while (*count < 1) {}
}

__global__ void volatile_claim(int *data, int *flags) {
    volatile int *taken = flags;
    if (threadIdx.x == 0 && *taken == 0) *taken = 1; // error: race flags[0]
}

__global__ void volatile_lanes(int *data, int *flags) {
    __shared__ volatile int cells[64];
    cells[threadIdx.x] = 0;
    __syncthreads();
    cells[threadIdx.x] = 1;
    if (cells[threadIdx.x ^ 1]) atomicAdd(data, 1); // error: race cells
}

__global__ void aliased_dynamic_memory(int *data, int *flags) {
    extern __shared__ int first[];
    extern __shared__ float second[];
    if (threadIdx.x == 0) first[0] = 1;
    if (threadIdx.x == 1) second[0] = 2; // error: race
}

__global__ void fill(int *data) { data[threadIdx.x] = 1; } // error: race cudaMemsetAsync
__global__ void late(int *out) { *out = 1; } // error: unsynchronized-host-access the host reads out[0]

__global__ void fence_for_the_device(int *data, volatile int *flags) {
    data[0] = 1; // error: race the host reads data[0]
    __threadfence();
    flags[0] = 1;
}

int main() {
    int *data, *flags;
    cudaMallocManaged(&data, 192 * sizeof(int));
    cudaMallocManaged(&flags, sizeof(int));
    for (auto kernel : {in_one_warp, warp_sync_for_a_block, one_byte_of_a_word, lost_update,
                        same_value, different_values, plain_against_atomic, narrow_scope,
                        write_after_the_fence, narrow_fence, relaxed_flag, forgotten_reader,
                        volatile_counter, volatile_claim, volatile_lanes, aliased_dynamic_memory}) {
        cudaMemset(data, 0, 192 * sizeof(int));
        cudaMemset(flags, 0, sizeof(int));
        kernel<<<3, 64, sizeof(int)>>>(data, flags);
    }
    cudaDeviceSynchronize();

    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    fill<<<1, 8, 0, first>>>(data);
    cudaMemsetAsync(data + 7, 0, 100, second);
    cudaDeviceSynchronize();

    late<<<1, 1>>>(data);
    int seen = data[0];
    cudaDeviceSynchronize();

    *flags = 0;
    fence_for_the_device<<<1, 1>>>(data, flags);
    while (!*(volatile int *)flags) {}
    seen += data[0];
    return cudaDeviceSynchronize() + (seen < 0);
}
