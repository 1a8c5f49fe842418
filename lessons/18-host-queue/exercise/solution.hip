#include <hip/hip_runtime.h>

struct Job {
    int a, b;
};

void post(Job *jobs, unsigned *posted, unsigned entry, Job job) {
    jobs[entry] = job;
    __atomic_store_n(posted, entry + 1, __ATOMIC_RELEASE);
}

__global__ void worker(const Job *jobs, unsigned *posted, int *out, int n) {
    for (unsigned entry = threadIdx.x; entry < n; entry += blockDim.x) {
        while (__hip_atomic_load(posted, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM) <= entry)
            continue;
        out[entry] = jobs[entry].a * jobs[entry].b;
    }
}
