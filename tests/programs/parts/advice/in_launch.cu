// Races between threads that make no attempt at order. Each kernel has one mistake; see
// tests/system/advice.c for the marks.
#include "common.cuh"

constexpr int N = 64;

__global__ void write_then_read(int *data) {
    __shared__ int left[N], right[N];
    int t = threadIdx.x;
    left[t] = t; // help: call __syncthreads() after the write, before the cell is used again
    right[t] = 1;
    CURE(__syncthreads());
    data[t] = left[N - 1 - t];
    data[t] += right[N - 1 - t];
}

__global__ void read_then_write(int *data) {
    int t = threadIdx.x;
    int next = data[(t + 1) % N]; // help: after the read, before the cell is overwritten
    CURE(__syncthreads());
    data[t] = next;
}

__global__ void scan_in_place(int *data) {
    int t = threadIdx.x;
    for (int offset = 1; offset < N; offset *= 2) {
#ifdef CURED
        int left = t >= offset ? data[t - offset] : 0;
        __syncthreads();
        data[t] += left;
#else
        if (t >= offset) data[t] += data[t - offset]; // help: then write; every thread must get to
#endif
        __syncthreads();
    }
}

__global__ void rotate_with_no_barrier(int *data) {
    int t = threadIdx.x;
    for (int round = 0; round < 3; round++) {
        int next = data[(t + 1) % N]; // help: overwritten, and again at the end of each round
        CURE(__syncthreads());
        data[t] = next;
        CURE(__syncthreads());
    }
}

__global__ void tree_sum(int *data) {
    int t = threadIdx.x;
    for (int half = N / 2; half > 0; half /= 2) {
        if (t < half) data[t] += data[t + half]; // help: call __syncthreads() at the end of each round
        CURE(__syncthreads());
    }
}

__global__ void swap_in_rounds(int *data) {
    int t = threadIdx.x;
    for (int step = N / 2; step > 0; step /= 2) {
        if (!(t & step)) {
            int low = data[t]; // help: at the end of each round of the loop, and between the reads
            int high = data[t + step];
            data[t] = low + high;
            data[t + step] = low - high;
        }
        CURE(__syncthreads());
    }
}

__global__ void tile_reused(int *data) {
    __shared__ int tile[N];
    int t = threadIdx.x, sum = 0;
    for (int round = 1; round <= 2; round++) {
        tile[t] = round; // help: each round too, before the next one overwrites the cell
        __syncthreads();
        sum += tile[N - 1 - t];
        CURE(__syncthreads());
    }
    data[t] = sum;
}

__global__ void back_and_forth(int *data) {
    int t = threadIdx.x;
    data[t] = t;
    CURE(__syncthreads());
    int other = data[N - 1 - t]; // help: wherever writing a cell turns to reading it
    CURE(__syncthreads());
    data[(t + 1) % N] = other;
}

__global__ void last_warp(int *data) {
    int t = threadIdx.x;
    if (t >= 32) return;
#ifdef CURED
    for (int half = 32; half >= 8; half /= 2) {
        int other = data[t + half];
        __syncwarp();
        data[t] += other;
        __syncwarp();
    }
#else
    data[t] += data[t + 32];
    data[t] += data[t + 16]; // help: in each step, read into a local, call __syncwarp(), write
    data[t] += data[t + 8];
#endif
}

__global__ void count(int *data) {
#ifdef CURED
    atomicAdd(data, 1);
#else
    int old = *data; // help: use an atomic, such as atomicAdd
    *data = old + 1;
#endif
}

__global__ void largest(int *data) {
    int mine = blockIdx.x * N + threadIdx.x;
    if (threadIdx.x % 32) return;
#ifdef CURED
    atomicMax(data, mine);
#else
    if (mine > *data) *data = mine; // help: atomicMax
#endif
}

__global__ void look_before_the_atomic(int *data) {
    int mine = blockIdx.x * N + threadIdx.x;
    if (mine > *(IF_CURED(volatile) int *)data) atomicMax(data, mine); // help: volatile pointer
}

__global__ void claim(int *data) {
#ifdef CURED
    if (atomicCAS(&data[threadIdx.x % 2], 1, 7) == 1) {
#else
    if (data[threadIdx.x % 2] == 1) { // help: atomicCAS
        data[threadIdx.x % 2] = 7;
#endif
        atomicAdd(&data[2], 1);
    }
}

__global__ void wraps_to_next_row(int *data) {
    int x = threadIdx.x, y = threadIdx.y;
    if (IF_CURED(x < 6 &&) y < 4) data[y * 6 + x] += 1; // help: check the index and its guard
}

__global__ void forgets_the_block(int *data) {
    data[IF_CURED(blockIdx.x * blockDim.x +) threadIdx.x] *= 2; // help: from threadIdx and blockIdx
}

__global__ void everyone_writes(int *data) {
    if (IF_CURED(threadIdx.x == 5 &&) true) *data = threadIdx.x; // help: let only one thread write
}

__global__ void everyone_writes_the_same(int *data) {
    if (IF_CURED(threadIdx.x == 0 &&) true) *data = 9; // warning help: let one thread write it
}

__global__ void halves_overlap(int *data) {
    data[threadIdx.x] = 2;
    data[threadIdx.x + 16 IF_CURED(+ 48)] = 3; // help: they overlap: check each index and offset
}

// The first pair is within a warp, but no barrier can cure the pairs between blocks.
__global__ void blur_in_place(int *data) {
    int i = blockIdx.x * N + threadIdx.x;
    data[i IF_CURED(+ 3 * N)] = data[i] + data[i + 1]; // help: read from one array and write to another
}

__global__ void two_phases(int *data, bool first, bool second) {
    int i = blockIdx.x * N + threadIdx.x;
    if (first) data[i] = i;
    if (second) data[2 * N + i] = data[2 * N - 1 - i]; // help: end the kernel between the two
}

__global__ void clears_its_own_sum(int *data) {
#ifndef CURED
    if (blockIdx.x + threadIdx.x == 0) *data = 0; // help: with cudaMemset or a launch of its own
#endif
    atomicAdd(data, 1);
}

__global__ void reads_the_sum_early(int *data) {
    int before = atomicAdd(data, 1);
#ifdef CURED
    if (before == 2 * N) data[1] = before + 1;
#else
    if (blockIdx.x == 1 && threadIdx.x == 0) data[1] = *data; // help: the value that the atomic returns
#endif
}

int main() {
    write_then_read<<<1, N>>>(ones());
    expect(0, N);
    read_then_write<<<1, N>>>(ones());
    scan_in_place<<<1, N>>>(ones());
    expect(N - 1, N);
    rotate_with_no_barrier<<<1, N>>>(ones());
    tree_sum<<<1, N>>>(ones());
    expect(0, N);
    swap_in_rounds<<<1, N>>>(ones());
    expect(0, N);
    tile_reused<<<1, N>>>(ones());
    expect(0, 3);
    back_and_forth<<<1, N>>>(ones());
    expect(1, N - 1);
    last_warp<<<1, N>>>(ones());
    expect(0, 8);
    count<<<2, N>>>(ones());
    expect(0, 1 + 2 * N);
    largest<<<2, N>>>(ones());
    expect(0, N + 32);
    look_before_the_atomic<<<2, N>>>(ones());
    expect(0, 2 * N - 1);
    claim<<<1, N>>>(ones());
    expect(2, 3);
    wraps_to_next_row<<<1, dim3(8, 8)>>>(ones());
    expect(6, 2);
    forgets_the_block<<<2, N>>>(ones());
    expect(N, 2);
    everyone_writes<<<1, N>>>(ones());
    expect(0, 5);
    everyone_writes_the_same<<<1, N>>>(ones());
    halves_overlap<<<1, N>>>(ones());
    expect(N - 1, 2);
    blur_in_place<<<2, N>>>(ones());
    expect(3 * N, 2);
#ifdef CURED
    two_phases<<<2, N>>>(ones(), true, false);
    two_phases<<<2, N>>>(cells, false, true);
#else
    two_phases<<<2, N>>>(ones(), true, true);
#endif
    expect(2 * N, 2 * N - 1);
    ones();
    CURE(cudaMemset(cells, 0, sizeof(int)));
    clears_its_own_sum<<<2, N>>>(cells);
    expect(0, 2 * N);
    reads_the_sum_early<<<2, N>>>(ones());
    expect(1, 2 * N + 1);
}
