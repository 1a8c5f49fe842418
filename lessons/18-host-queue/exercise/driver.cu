// Starts the learner's worker, and only then posts the jobs.
void solve(const int *a, const int *b, int *out, int n) {
    constexpr int MOST_JOBS = 32;
    int host_a[MOST_JOBS], host_b[MOST_JOBS];
    hipMemcpy(host_a, a, n * sizeof(int), hipMemcpyDeviceToHost);
    hipMemcpy(host_b, b, n * sizeof(int), hipMemcpyDeviceToHost);

    Job *jobs;
    unsigned *posted;
    hipHostMalloc(&jobs, n * sizeof(Job), hipHostMallocCoherent);
    hipHostMalloc(&posted, sizeof(unsigned), hipHostMallocCoherent);
    *posted = 0;

    worker<<<1, 4>>>(jobs, posted, out, n);
    for (int entry = 0; entry < n; entry++)
        post(jobs, posted, entry, {host_a[entry], host_b[entry]});

    hipDeviceSynchronize();
    hipHostFree(jobs);
    hipHostFree(posted);
}
