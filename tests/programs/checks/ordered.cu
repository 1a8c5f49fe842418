// Ways of sharing memory that are right, and must draw no finding.
// schedules: all
// run:
// run: --warp-size 64
#include <cassert>
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <initializer_list>

constexpr int BLOCKS = 5, THREADS = 96;

enum Fencer { EVERY_THREAD, ONE_THREAD, ONLY_WRITERS };

// The block that finishes last adds up what all of them wrote, and resets the counter.
__global__ void last_block(int *data, int *flags, Fencer fencer) {
    __shared__ bool is_last;
    int t = threadIdx.x;
    if (t > 0) data[blockIdx.x * THREADS + t] = 1;
    if (fencer == EVERY_THREAD || (fencer == ONLY_WRITERS && t > 0)) __threadfence();
    __syncthreads();
    if (t == 0) {
        if (fencer == ONE_THREAD) __threadfence();
        is_last = atomicAdd(flags, 1) == BLOCKS - 1;
        if (fencer == ONE_THREAD) __threadfence();
    }
    __syncthreads();
    if (!is_last) return;
    if (fencer != ONE_THREAD) __threadfence();
    int sum = 0;
    for (int b = 0; b < BLOCKS; b++) sum += data[b * THREADS + t];
    assert(sum == (t ? BLOCKS : 0));
    if (t == 5) *flags = 0;
}

__global__ void chain_with_volatile(int *data, volatile int *flags) {
    int b = blockIdx.x;
    if (threadIdx.x) return;
    while (b > 0 && !flags[b - 1]) {}
    __threadfence();
    data[b] = b ? data[b - 1] + data[0] : 1;
    __threadfence();
    flags[b] = 1;
}

__global__ void chain_with_orders(int *data, int *flags) {
    int b = blockIdx.x;
    if (threadIdx.x) return;
    cuda::atomic_ref<int, cuda::thread_scope_device> turn(*flags);
    if (b % 2) {
        while (turn.load(cuda::memory_order_acquire) != b) {}
    } else {
        while (turn.load(cuda::memory_order_relaxed) != b) {}
        __threadfence();
    }
    data[0]++;
    turn.store(b + 1, cuda::memory_order_release);
}

__global__ void lock_in_shared(int *data, int *flags) {
    __shared__ int lock, count;
    if (threadIdx.x == 0) lock = count = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1)) {}
    __threadfence_block();
    count++;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    assert(count == THREADS);
}

__global__ void lock_freed_by_volatile(int *data, int *flags) {
    if (threadIdx.x > 2) return;
    while (atomicCAS(flags, 0, 1)) {}
    __threadfence();
    data[0]++;
    __threadfence();
    *(volatile int *)flags = 0;
}

// The first load of a compare-exchange loop is a plain one, as in the CUDA guide.
__global__ void add_by_exchange(int *data, int *flags) {
    unsigned long long *word = (unsigned long long *)data, old = *word, assumed;
    do {
        assumed = old;
        old = atomicCAS(word, assumed, __double_as_longlong(__longlong_as_double(assumed) + 1));
    } while (old != assumed);
}

template <int DEPTH> __device__ unsigned stir(unsigned x) {
    if constexpr (DEPTH == 0) return (x ^ x >> 13) * 2654435761u;
    else return stir<DEPTH - 1>(stir<DEPTH - 1>(x));
}

// The first guess may come by way of a struct, and from far before the exchange.
__global__ void long_exchange(int *data, int *flags) {
    if (threadIdx.x > 1) return;
    ushort2 halves = *(ushort2 *)data;
    unsigned old = halves.x | (unsigned)halves.y << 16, guess;
    do old = atomicCAS((unsigned *)data, guess = old, stir<8>(old));
    while (old != guess);
}

// Only the holder writes the turn, and anyone may look how long the queue is.
__global__ void lock_by_tickets(int *data, int *flags) {
    volatile int *turn = flags + 1;
    if (threadIdx.x > 2) return;
    int mine = atomicAdd(flags, 1), ahead = mine - *turn;
    __nanosleep(ahead);
    while (*turn != mine) {}
    __threadfence();
    assert(data[0]++ == mine);
    __threadfence();
    *turn = *turn + 1;
}

// Block 2 writes a pair under a sequence lock, and the others read it, before or after.
__global__ void sequence_lock(int *data, int *flags) {
    volatile int *version = flags, *pair = data;
    if (threadIdx.x) return;
    if (blockIdx.x == 2) {
        *version = *version + 1;
        __threadfence();
        pair[0] = 7, pair[1] = -7;
        __threadfence();
        *version = *version + 1;
        return;
    }
    int before, sum;
    do {
        while ((before = *version) % 2) {}
        __threadfence();
        sum = pair[0] + pair[1];
        __threadfence();
    } while (before != *version);
    assert(sum == 0);
}

// Peterson's lock. With no rival in sight, a thread never gets to read `turn`.
__global__ void lock_for_two(int *data, int *flags) {
    volatile int *wants = flags, *turn = flags + 2;
    int me = blockIdx.x;
    if (threadIdx.x || me > 1) return;
    wants[me] = 1;
    __threadfence();
    *turn = 1 - me;
    __threadfence();
    while (wants[1 - me] && *turn != me) {}
    __threadfence();
    data[0]++;
    __threadfence();
    wants[me] = 0;
}

__global__ void stop_when_found(int *data, int *flags) {
    volatile int *found = flags;
    if (*found) return;
    if (blockIdx.x % 2 && threadIdx.x % 40 == 7) *found = 1;
}

__global__ void look_before_the_atomic(int *data, int *flags) {
    int mine = blockIdx.x * THREADS + threadIdx.x;
    if (mine > *(volatile int *)data) atomicMax(data, mine);
}

// No data is handed over, so the counter needs no fence.
__global__ void last_resets_the_counter(int *data, int *flags) {
    if (atomicAdd(flags, 1) == BLOCKS * THREADS - 1) *flags = 0;
}

// A read-only load may come before the write of its cell.
__global__ void read_only_in_place(int *data, int *flags) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    data[i] = __ldg(&data[i]) + __ldg(flags);
}

__global__ void within_warps(int *data, int *flags) {
    __shared__ int cells[THREADS];
    int t = threadIdx.x;
    cells[t] = t;
    __syncwarp();
    int other = cells[t ^ 17];
    __syncwarp();
    cells[t] = other;
    unsigned long long pair = 3ull << (t % warpSize & ~1);
    __syncwarp(pair);
    assert(cells[t ^ 1] == (t ^ 16));
}

__global__ void neighbouring_bytes(int *data, int *flags) {
    __shared__ int words[THREADS / 4];
    if (threadIdx.x < THREADS / 4) words[threadIdx.x] = 0;
    __syncthreads();
    ((char *)words)[threadIdx.x]++;
    ((char *)data)[blockIdx.x * THREADS + threadIdx.x] = ((char *)words)[threadIdx.x];
}

__global__ void across_the_grid(int *data, int *flags) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    data[i] = i;
    cooperative_groups::this_grid().sync();
    assert(data[BLOCKS * THREADS - 1 - i] == BLOCKS * THREADS - 1 - i);
}

__global__ void answer_the_host(int *data, volatile int *flags) {
    while (!flags[0]) {}
    __threadfence_system();
    data[1] = data[0] + 1;
    __threadfence_system();
    flags[1] = 1;
}

__global__ void add_for_the_system(int *data) { atomicAdd_system(data, 1); }

__global__ void add_one(int *data) { data[threadIdx.x]++; }

int *data, *flags;

void clear() {
    cudaMemset(data, 0, BLOCKS * THREADS * sizeof(int));
    cudaMemset(flags, 0, BLOCKS * sizeof(int));
}

int main() {
    cudaMallocManaged(&data, BLOCKS * THREADS * sizeof(int));
    cudaMallocManaged(&flags, BLOCKS * sizeof(int));
    clear();
    for (Fencer fencer : {EVERY_THREAD, ONE_THREAD, ONLY_WRITERS})
        last_block<<<BLOCKS, THREADS>>>(data, flags, fencer);
    chain_with_volatile<<<BLOCKS, THREADS>>>(data, flags);
    for (auto kernel : {chain_with_orders, lock_in_shared, lock_freed_by_volatile, add_by_exchange,
                        long_exchange, lock_by_tickets, sequence_lock, lock_for_two,
                        stop_when_found,
                        look_before_the_atomic, last_resets_the_counter, read_only_in_place,
                        within_warps, neighbouring_bytes}) {
        clear();
        kernel<<<BLOCKS, THREADS>>>(data, flags);
    }
    void *arguments[] = {&data, &flags};
    cudaLaunchCooperativeKernel((void *)across_the_grid, BLOCKS, THREADS, arguments);

    clear();
    cudaDeviceSynchronize();
    answer_the_host<<<1, 1>>>(data, flags);
    volatile int *signals = flags;
    data[0] = 41;
    signals[0] = 1;
    while (!signals[1]) {}
    printf("%d\n", data[1]); // output: 42
    cudaDeviceSynchronize();

    add_for_the_system<<<1, 4>>>(flags + 2);
    for (int guess; guess = flags[2], !__sync_bool_compare_and_swap(flags + 2, guess, guess + 1);) {}
    cudaDeviceSynchronize();
    assert(flags[2] == 5);

    cudaStream_t first, second;
    cudaEvent_t done;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&done);
    add_one<<<1, 8, 0, first>>>(data);
    add_one<<<1, 8, 0, second>>>(data + 8);
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done, 0);
    add_one<<<1, 16, 0, second>>>(data);
    cudaStreamSynchronize(second);
    printf("%d\n", data[0]); // output: 43
    return cudaDeviceSynchronize();
}
