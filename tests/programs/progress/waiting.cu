// Threads that wait for each other in every direction. All of them must finish.
// schedules: all
#include <cooperative_groups.h>
#include <stdio.h>

// Each lane waits for the one above it, in the same warp and across warps.
__global__ void relay(volatile int *turn, int *order) {
    int t = threadIdx.x;
    while (*turn != blockDim.x - 1 - t) {}
    order[t] = t;
    __threadfence();
    *turn = blockDim.x - t;
}

// Block 0 waits for the last block, with a barrier in the loop and only one thread polling.
__global__ void backwards(int *flag, int *payload, int *seen) {
    __shared__ int is_ready;
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) {
        *payload = 42;
        __threadfence();
        atomicExch(flag, 1);
    }
    if (blockIdx.x != 0) return;
    for (bool done = false; !done;) {
        if (threadIdx.x == 0) is_ready = atomicAdd(flag, 0);
        __syncthreads();
        done = is_ready;
        __syncthreads();
    }
    __threadfence();
    atomicAdd(seen, *payload);
}

// The lock is released inside the loop, with a growing pause between tries.
__global__ void polite_lock(int *lock, int *count) {
    for (unsigned pause = 8;; pause = min(pause * 2, 256u)) {
        if (atomicCAS(lock, 0, 1) == 0) {
            __threadfence();
            *count += 1;
            __threadfence();
            atomicExch(lock, 0);
            break;
        }
        __nanosleep(pause);
    }
}

__global__ void rotate(int *cells) {
    auto grid = cooperative_groups::this_grid();
    int i = grid.thread_rank(), value = i;
    for (int round = 0; round < 3; round++) {
        cells[i] = value;
        grid.sync();
        value = cells[(i + 33) % grid.size()] + 1;
        grid.sync();
    }
    cells[i] = value;
}

int main() {
    int *cells;
    cudaMallocManaged(&cells, 256 * sizeof(int));
    cudaMemset(cells, 0, 256 * sizeof(int));
    relay<<<1, 40>>>(cells, cells + 100);
    backwards<<<5, 64>>>(cells + 1, cells + 2, cells + 3);
    polite_lock<<<3, 40>>>(cells + 4, cells + 5);
    cudaDeviceSynchronize();
    printf("turn %d, seen %d, count %d\n", cells[0], cells[3], cells[5]);
    void *arguments[] = {&cells};
    cudaLaunchCooperativeKernel((void *)rotate, 4, 64, arguments);
    cudaDeviceSynchronize();
    printf("rotated %d %d\n", cells[0], cells[255]);
}
