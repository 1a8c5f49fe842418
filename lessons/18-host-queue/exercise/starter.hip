#include <hip/hip_runtime.h>

struct Job {
    int a, b;
};

void post(Job *jobs, unsigned *posted, unsigned entry, Job job) {
    // TODO: the kernel must not see the flag before the job.
    __atomic_store_n(posted, entry + 1, __ATOMIC_RELAXED);
    jobs[entry] = job;
}

__global__ void worker(const Job *jobs, unsigned *posted, int *out, int n) {
    for (unsigned entry = threadIdx.x; entry < n; entry += blockDim.x) {
        // TODO: choose the order and the scope.
        while (__hip_atomic_load(posted, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP) <= entry)
            continue;
        out[entry] = jobs[entry].a * jobs[entry].b;
    }
}
