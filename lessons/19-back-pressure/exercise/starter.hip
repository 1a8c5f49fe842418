#include <hip/hip_runtime.h>

constexpr unsigned SLOTS = 2;
constexpr int WIDTH = 4;

struct Queue {
    int ring[SLOTS][WIDTH];
    unsigned posted, taken, closed;
};

void post(Queue *queue, unsigned entry, const int *row) {
    // TODO: wait while the ring is full.
    for (int i = 0; i < WIDTH; i++) queue->ring[entry % SLOTS][i] = row[i];
    __atomic_store_n(&queue->posted, entry + 1, __ATOMIC_RELEASE);
}

void close_queue(Queue *queue) {
    // TODO
}

__device__ unsigned load_acquire(unsigned *flag) {
    return __hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM);
}

__device__ void store_release(unsigned *flag, unsigned value) {
    __hip_atomic_store(flag, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
}

// Returns false if the entry will never come.
__device__ bool wait_for(Queue *queue, unsigned entry) {
    // TODO: an empty ring is not a closed one.
    return load_acquire(&queue->posted) != entry;
}

__global__ void worker(Queue *queue, int *out) {
    __shared__ bool has_job;
    int t = threadIdx.x;
    for (unsigned entry = 0;; entry++) {
        if (t == 0) has_job = wait_for(queue, entry);
        __syncthreads();
        if (!has_job) break;
        int value = queue->ring[entry % SLOTS][t];
        out[entry * WIDTH + t] = value * value;
        __syncthreads();
        // TODO: give the slot back.
    }
}
