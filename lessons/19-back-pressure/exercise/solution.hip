#include <hip/hip_runtime.h>

constexpr unsigned SLOTS = 2;
constexpr int WIDTH = 4;

struct Queue {
    int ring[SLOTS][WIDTH];
    unsigned posted, taken, closed;
};

void post(Queue *queue, unsigned entry, const int *row) {
    while (entry - __atomic_load_n(&queue->taken, __ATOMIC_ACQUIRE) == SLOTS) continue;
    for (int i = 0; i < WIDTH; i++) queue->ring[entry % SLOTS][i] = row[i];
    __atomic_store_n(&queue->posted, entry + 1, __ATOMIC_RELEASE);
}

void close_queue(Queue *queue) { __atomic_store_n(&queue->closed, 1, __ATOMIC_RELEASE); }

__device__ unsigned load_acquire(unsigned *flag) {
    return __hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM);
}

__device__ void store_release(unsigned *flag, unsigned value) {
    __hip_atomic_store(flag, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
}

// Returns false if the entry will never come.
__device__ bool wait_for(Queue *queue, unsigned entry) {
    while (true) {
        bool was_closed = load_acquire(&queue->closed);
        if (load_acquire(&queue->posted) != entry) return true;
        if (was_closed) return false;
    }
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
        if (t == 0) store_release(&queue->taken, entry + 1);
    }
}
