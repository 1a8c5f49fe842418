// A ring of two slots carries any number of jobs to a running kernel, until the host closes it.
#include <cstdio>
#include <hip/hip_runtime.h>

constexpr int THREADS = 4;
constexpr unsigned SLOTS = 2;
enum { POSTED, TAKEN, CLOSED, FLAGS };

__device__ unsigned load_acquire(unsigned *flag) {
    return __hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM);
}

__device__ void store_release(unsigned *flag, unsigned value) {
    __hip_atomic_store(flag, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
}

// Waits for an entry. Returns false if it will never come.
__device__ bool take(const int *ring, unsigned *flags, unsigned entry, int *job) {
    while (true) {
        bool was_closed = load_acquire(&flags[CLOSED]);
        if (load_acquire(&flags[POSTED]) != entry) break;
        if (was_closed) return false;
    }
    *job = ring[entry % SLOTS];
    store_release(&flags[TAKEN], entry + 1);
    return true;
}

// Thread t totals t + 1 times each job.
__global__ void worker(const int *ring, unsigned *flags, int *totals) {
    __shared__ int job, has_job;
    int t = threadIdx.x;
    totals[t] = 0;
    for (unsigned next = 0;; next++) {
        if (t == 0) has_job = take(ring, flags, next, &job);
        __syncthreads();
        if (!has_job) break;
        totals[t] += job * (t + 1);
        __syncthreads();
    }
}

void post(int *ring, unsigned *flags, unsigned entry, int job) {
    while (entry - __atomic_load_n(&flags[TAKEN], __ATOMIC_ACQUIRE) == SLOTS) continue;
    ring[entry % SLOTS] = job;
    __atomic_store_n(&flags[POSTED], entry + 1, __ATOMIC_RELEASE);
}

int main() {
    int *ring, *totals;
    unsigned *flags;
    hipHostMalloc(&ring, SLOTS * sizeof(int), hipHostMallocCoherent);
    hipHostMalloc(&flags, FLAGS * sizeof(unsigned), hipHostMallocCoherent);
    hipMalloc(&totals, THREADS * sizeof(int));
    flags[POSTED] = flags[TAKEN] = flags[CLOSED] = 0;

    worker<<<1, THREADS>>>(ring, flags, totals);
    for (unsigned entry = 0; entry < 5; entry++) post(ring, flags, entry, 10 * (entry + 1));
    __atomic_store_n(&flags[CLOSED], 1, __ATOMIC_RELEASE);

    int host[THREADS];
    hipMemcpy(host, totals, sizeof host, hipMemcpyDeviceToHost);
    printf("totals: %d %d %d %d\n", host[0], host[1], host[2], host[3]);

    hipHostFree(ring);
    hipHostFree(flags);
    hipFree(totals);
    return 0;
}
