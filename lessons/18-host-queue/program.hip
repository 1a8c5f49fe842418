// The host hands jobs to a kernel that is already running, and reads each answer as it comes.
#include <cstdio>
#include <hip/hip_runtime.h>

constexpr int THREADS = 4;
constexpr unsigned JOBS = 3;
constexpr int SCOPE = __HIP_MEMORY_SCOPE_SYSTEM;

__device__ unsigned load_acquire(unsigned *flag) {
    return __hip_atomic_load(flag, __ATOMIC_ACQUIRE, SCOPE);
}

__device__ void store_release(unsigned *flag, unsigned value) {
    __hip_atomic_store(flag, value, __ATOMIC_RELEASE, SCOPE);
}

// A job is a number, and its answer is a row of that number's multiples.
__global__ void worker(const int *jobs, unsigned *posted, int *rows, unsigned *finished) {
    __shared__ int job;
    int t = threadIdx.x;
    for (unsigned next = 0; next < JOBS; next++) {
        if (t == 0) {
            while (load_acquire(posted) <= next) continue;
            job = jobs[next];
        }
        __syncthreads();
        rows[next * THREADS + t] = job * (t + 1);
        __syncthreads();
        if (t == 0) store_release(finished, next + 1);
    }
}

int main() {
    int *jobs, *rows;
    unsigned *posted, *finished;
    hipHostMalloc(&jobs, JOBS * sizeof(int), hipHostMallocCoherent);
    hipHostMalloc(&posted, sizeof(unsigned), hipHostMallocCoherent);
    hipHostMalloc(&rows, JOBS * THREADS * sizeof(int), hipHostMallocCoherent);
    hipHostMalloc(&finished, sizeof(unsigned), hipHostMallocCoherent);
    hipMemset(jobs, 0, JOBS * sizeof(int));
    hipMemset(rows, 0, JOBS * THREADS * sizeof(int));
    *posted = *finished = 0;
    hipDeviceSynchronize();

    worker<<<1, THREADS>>>(jobs, posted, rows, finished);

    int job = 3;
    for (unsigned entry = 0; entry < JOBS; entry++) {
        jobs[entry] = job;
        __atomic_store_n(posted, entry + 1, __ATOMIC_RELEASE);
        while (__atomic_load_n(finished, __ATOMIC_ACQUIRE) <= entry) continue;

        const int *row = &rows[entry * THREADS];
        printf("job %d: %d %d %d %d\n", job, row[0], row[1], row[2], row[3]);
        job = row[3] + 1;
    }

    hipDeviceSynchronize();
    hipHostFree(jobs);
    hipHostFree(posted);
    hipHostFree(rows);
    hipHostFree(finished);
    return 0;
}
