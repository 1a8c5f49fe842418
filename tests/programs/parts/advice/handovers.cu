// Races between threads that use a flag or a lock, between streams, and with the host. Cell 0 is the
// flag, and is 1 at first; see tests/system/advice.c for the marks.
#include "common.cuh"

#include <atomic>
#include <initializer_list>

__global__ void no_readers_fence(int *data) {
    if (blockIdx.x == 0) {
        data[1] = data[2] = 21;
        __threadfence();
        atomicExch(data, 2);
    } else {
        while (atomicAdd(data, 0) != 2) {} // help: call __threadfence() just after the wait
        CURE(__threadfence());
        int first = data[1];
        data[3] = first + data[2];
    }
}

__global__ void last_block_sum(int *data, volatile int *parts) {
    parts[blockIdx.x] = 2;
    __threadfence();
    if (atomicAdd(data, 1) != gridDim.x) return; // warning help: call __threadfence() just after
    CURE(__threadfence());
    parts[0] = parts[0] + parts[1] + parts[2];
    *data = 0;
}

__global__ void no_writers_fence(int *data, volatile int *flag) {
    if (blockIdx.x == 0) {
        data[1] = 42;
        CURE(__threadfence());
        *flag = 2; // help: call __threadfence() just before the signal
    } else {
        while (*flag != 2) {}
        __threadfence();
        data[3] = data[1];
    }
}

__global__ void narrow_writers_fence(int *data) {
    data[1 + blockIdx.x] = 21;
    __threadfence_block();
    CURE(__threadfence());
    if (atomicAdd(data, 1) != 2) return; // help: call __threadfence() before the signal instead
    __threadfence();
    data[3] = data[1] + data[2];
}

__global__ void narrow_readers_fence(int *data) {
    data[1 + blockIdx.x] = 21;
    __threadfence();
    if (atomicAdd(data, 1) != 2) return; // help: call __threadfence() after the wait instead
    __threadfence_block();
    CURE(__threadfence());
    data[3] = data[1] + data[2];
}

__global__ void signal_before_data(int *data) {
    if (blockIdx.x == 0) {
#ifndef CURED
        atomicExch(data, 2); // help: finish with the data, call __threadfence(), and only then signal
#endif
        data[1] = 42;
        __threadfence();
        CURE(atomicExch(data, 2));
    } else {
        while (atomicAdd(data, 0) != 2) {}
        __threadfence();
        data[3] = data[1];
    }
}

__global__ void signal_for_the_block(int *data) {
    data[64 + blockIdx.x * 64 + threadIdx.x] = 21;
    __threadfence();
    CURE(__syncthreads());
    if (threadIdx.x || atomicAdd(data, 1) != 2) return; // help: then meet at a barrier
    __threadfence();
    data[3] = data[127] + data[128];
}

__global__ void lock_without_fences(int *data) {
    while (atomicCAS(data, 1, 2) != 1) {} // help: before the signal, and call __threadfence() just after
    CURE(__threadfence());
    data[1] += 1;
    data[2] += 2;
    CURE(__threadfence());
    atomicExch(data, 1);
}

__global__ void lock_freed_plainly(int *data) {
    while (atomicCAS(data, 0, 1) != 0) {}
    __threadfence();
    data[1] += 1;
    __threadfence();
#ifdef CURED
    atomicExch(data, 0);
#else
    *data = 0; // help: free the lock with __threadfence() and then atomicExch
#endif
}

__global__ void plain_flag(int *data, IF_CURED(volatile) int *flag) {
    if (blockIdx.x == 0) {
        data[1] = 42;
        CURE(__threadfence());
        *flag = 2;
    } else {
        while (*flag != 2) {} // help: make the flag volatile or atomic on both sides
        CURE(__threadfence());
        data[3] = data[1];
    }
}

__global__ void narrow_atomic(int *data) {
#ifdef CURED
    atomicAdd(data, 1);
#else
    atomicAdd_block(data, 1); // help: use device scope
#endif
}

__global__ void read_only(int *data) {
    if (threadIdx.x == 32) data[1] = 42;
    __syncthreads();
#ifdef CURED
    if (threadIdx.x == 0) data[3] = data[1];
#else
    if (threadIdx.x == 0) data[3] = __ldg(data + 1); // help: use an ordinary load
#endif
}

__global__ void produce(int *data) {
    data[1] = 21; // help: cudaStreamWaitEvent
    data[2] = 21;
}
__global__ void consume(int *data) { data[3] = data[1] + data[2]; }

void between_streams() {
    cudaStream_t first, second;
    cudaEvent_t done;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&done);
    produce<<<1, 1, 0, first>>>(ones());
    CURE(cudaEventRecord(done, first));
    CURE(cudaStreamWaitEvent(second, done, 0));
    consume<<<1, 1, 0, second>>>(cells);
    expect(3, 42);
}

__global__ void answer(int *data) { data[1] = data[2] = 21; }

void host_does_not_wait() {
    answer<<<1, 1>>>(ones()); // help: call cudaDeviceSynchronize()
    CURE(cudaDeviceSynchronize());
    cells[3] = cells[1];
    cells[3] += cells[2];
    expect(3, 42);
}

__global__ void wait_at_gate(volatile int *gate) {
    while (*gate == 1) {}
}

void host_opens_gate() {
    wait_at_gate<<<1, 1>>>(ones());
    *(IF_CURED(volatile) int *)cells = 2; // warning help: through a volatile pointer
}

__global__ void wait_for_data(int *data) {
    while (__atomic_load_n(data, __ATOMIC_ACQUIRE) == 1) {}
    data[3] = data[1];
}

void host_fences_too_early() {
    wait_for_data<<<1, 1>>>(ones());
    std::atomic_thread_fence(std::memory_order_release);
    cells[1] = 42; // help: finish with the data, then set a flag with release
    CURE(std::atomic_thread_fence(std::memory_order_release));
    __atomic_store_n(cells, 2, __ATOMIC_RELAXED);
    expect(3, 42);
}

__global__ void poll_the_host(int *data, volatile int *flag) {
    while (*flag == 1) {} // help: call __threadfence_system() just after the wait
    CURE(__threadfence_system());
    data[3] = data[1];
}

void kernel_does_not_fence() {
    ones();
    poll_the_host<<<1, 1>>>(cells, cells);
    cells[1] = 42;
    *(volatile int *)cells = 2;
    expect(3, 42);
}

__global__ void add_for_the_system(int *word) {
    atomicAdd_system(word, 1); // help: allocate the word with cudaMallocManaged
}

void both_add_over_the_bus() {
    int *word;
#ifdef CURED
    cudaMallocManaged(&word, sizeof(int));
#else
    cudaMallocHost(&word, sizeof(int));
#endif
    *word = 0;
    add_for_the_system<<<1, 1>>>(word);
    __atomic_fetch_add(word, 1, __ATOMIC_SEQ_CST);
    cudaDeviceSynchronize();
    assert(*word == 2);
}

__global__ void add_for_the_device(int *word) {
#ifdef CURED
    atomicAdd_system(word, 1);
#else
    atomicAdd(word, 1); // help: use system scope
#endif
}

int main() {
    no_readers_fence<<<2, 1>>>(ones());
    expect(3, 42);
    ones();
    last_block_sum<<<3, 1>>>(cells, cells + 1);
    expect(1, 6);
    ones();
    no_writers_fence<<<2, 1>>>(cells, cells);
    expect(3, 42);
    for (auto kernel : {narrow_writers_fence, narrow_readers_fence, signal_before_data}) {
        kernel<<<2, 1>>>(ones());
        expect(3, 42);
    }
    signal_for_the_block<<<2, 64>>>(ones());
    expect(3, 42);
    lock_without_fences<<<2, 4>>>(ones());
    expect(1, 9);
    ones()[0] = 0;
    lock_freed_plainly<<<2, 4>>>(cells);
    expect(1, 9);
    ones();
    plain_flag<<<2, 1>>>(cells, cells);
    expect(3, 42);
    narrow_atomic<<<2, 1>>>(ones());
    read_only<<<1, 64>>>(ones());
    expect(3, 42);
    between_streams();
    host_does_not_wait();
    host_opens_gate();
    host_fences_too_early();
    kernel_does_not_fence();
    both_add_over_the_bus();
    add_for_the_device<<<1, 1>>>(ones());
    __atomic_fetch_add(cells, 1, __ATOMIC_SEQ_CST);
    expect(0, 3);
}
