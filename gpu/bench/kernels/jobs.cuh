// One piece of work, out[i] = in[i] + 1, handed out in different ways: by launches, by tickets, and
// through a queue that the host feeds while the kernel runs.
#pragma once

#include "memory.cuh"

constexpr int JOB_THREADS = 512;
constexpr int JOB_ROWS = 2;
constexpr int JOB_VALUES = JOB_THREADS * JOB_ROWS * QUAD;
// Caps the registers, so that threads alone decide how many blocks are resident.
constexpr int JOB_BLOCKS_PER_MULTIPROCESSOR = 4;

// A whole block does a job.
__device__ inline void do_job(const unsigned *in, unsigned *out, int job, int n) {
    int first = job * JOB_VALUES + threadIdx.x * QUAD;
    uint4 quads[JOB_ROWS];
    load_quads(quads, in, first, JOB_THREADS, n);
    store_quads_plus(quads, 1, out, first, JOB_THREADS, n);
}

__global__ void __launch_bounds__(JOB_THREADS, JOB_BLOCKS_PER_MULTIPROCESSOR)
    jobs_by_block(const unsigned *in, unsigned *out, int first_job, int n) {
    do_job(in, out, first_job + blockIdx.x, n);
}

// The lesson's kernel.
__global__ void values_by_ticket(const unsigned *in, unsigned *out, unsigned *next_ticket, int n) {
    for (int i = atomicAdd(next_ticket, 1); i < n; i = atomicAdd(next_ticket, 1))
        out[i] = in[i] + 1;
}

// Every thread gets the value that thread 0 passed.
__device__ inline int from_first_thread(int value) {
    __shared__ int announced;
    if (threadIdx.x == 0) announced = value;
    __syncthreads();
    value = announced;
    __syncthreads();
    return value;
}

__global__ void __launch_bounds__(JOB_THREADS, JOB_BLOCKS_PER_MULTIPROCESSOR)
    jobs_by_ticket(const unsigned *in, unsigned *out, unsigned *next_ticket, int n) {
    for (;;) {
        int job = from_first_thread(threadIdx.x == 0 ? atomicAdd(next_ticket, 1) : 0);
        if (job >= divide_up(n, JOB_VALUES)) return;
        do_job(in, out, job, n);
    }
}

// A ring of slots in pinned host memory. Entry number e uses slot e % QUEUE_SLOTS; the host sets
// `posted` to e + 1 once `job` is written, and a worker sets `finished` to e + 1 when it is done.
struct alignas(64) QueueSlot {
    int job;
    unsigned posted;
    unsigned finished;
};

constexpr unsigned QUEUE_SLOTS = 1024;
constexpr int QUEUE_CLOSED = -1; // in place of a job: the worker that takes it exits

__global__ void __launch_bounds__(JOB_THREADS, JOB_BLOCKS_PER_MULTIPROCESSOR)
    jobs_by_queue(const unsigned *in, unsigned *out, QueueSlot *slots, unsigned *next_ticket,
                  int n) {
    int job = 0;
    while (job != QUEUE_CLOSED) {
        unsigned entry = 0;
        if (threadIdx.x == 0) {
            entry = atomicAdd(next_ticket, 1);
            QueueSlot &slot = slots[entry % QUEUE_SLOTS];
            while (load_acquire(slot.posted) != entry + 1) {
            }
            job = slot.job;
        }
        job = from_first_thread(job);
        if (job != QUEUE_CLOSED) do_job(in, out, job, n);
        __syncthreads();
        if (threadIdx.x == 0) store_release(slots[entry % QUEUE_SLOTS].finished, entry + 1);
    }
}
