// Ways of waiting that are sound, though only one side or one look seems to poll.
// schedules: all
// output: 5 5 70 1
__device__ void publish(volatile int *flag, int *data) {
    *data = 5;
    __threadfence();
    *flag = 1;
}

__global__ void look_before_the_loop(volatile int *flag, int *data, int *out) {
    if (blockIdx.x == 1) return publish(flag, data);
    int seen = *flag;
    while (!seen) seen = *flag;
    __threadfence();
    *out = *data;
}

__global__ void atomic_waits_for_volatile(int *flag, int *data, int *out) {
    if (blockIdx.x == 1) return publish(flag, data);
    while (atomicAdd(flag, 0) == 0) continue;
    __threadfence();
    *out = *data;
}

__global__ void unlock_by_volatile(int *lock, int *count) {
    do {
        while (*(volatile int *)lock) continue;
    } while (atomicExch(lock, 1));
    __threadfence();
    ++*count;
    __threadfence();
    *(volatile int *)lock = 0;
}

__global__ void delay(long long cycles, int *out) {
    long long start = clock64();
    while (clock64() - start < cycles) continue;
    *out = clock64() - start >= cycles;
}

int main() {
    int *cells, out[4];
    cudaMalloc(&cells, 9 * sizeof *cells);
    cudaMemset(cells, 0, 9 * sizeof *cells);
    look_before_the_loop<<<2, 1>>>(cells + 4, cells + 5, cells);
    atomic_waits_for_volatile<<<2, 1>>>(cells + 6, cells + 7, cells + 1);
    unlock_by_volatile<<<2, 35>>>(cells + 8, cells + 2);
    delay<<<1, 1>>>(1000000000, cells + 3);
    cudaMemcpy(out, cells, sizeof out, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
}
