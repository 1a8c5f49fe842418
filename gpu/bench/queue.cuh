// The host's end of the queue in kernels/jobs.cuh.
#pragma once

#include "problem.cuh"

class Queue {
  public:
    // Starts the workers. No earlier queue of this problem may still be open.
    Queue(Problem &owner, int worker_count) : problem(owner), workers(worker_count) {
        memset(problem.slots, 0, QUEUE_SLOTS * sizeof(QueueSlot));
        MUST(cudaMemsetAsync(problem.next_ticket, 0, sizeof(unsigned), problem.stream));
        jobs_by_queue<<<workers, JOB_THREADS, 0, problem.stream>>>(
            problem.in, problem.out, problem.slots, problem.next_ticket, problem.n);
        MUST(cudaGetLastError());
    }

    // Returns the job's entry number. Waits while the ring is full.
    unsigned post(int job) {
        if (entries >= QUEUE_SLOTS) wait_for(entries - QUEUE_SLOTS);
        QueueSlot &slot = problem.slots[entries % QUEUE_SLOTS];
        slot.job = job;
        store_release(slot.posted, entries + 1);
        return entries++;
    }

    void wait_for(unsigned entry) {
        QueueSlot &slot = problem.slots[entry % QUEUE_SLOTS];
        for (unsigned polls = 1; load_acquire(slot.finished) != entry + 1; polls++)
            if (polls % POLLS_PER_HEALTH_CHECK == 0) require_no_fault();
    }

    // Returns when every job is done and every worker has let go of the ring.
    void close() {
        for (int worker = 0; worker < workers; worker++) post(QUEUE_CLOSED);
        for (unsigned entry = entries > QUEUE_SLOTS ? entries - QUEUE_SLOTS : 0; entry < entries;
             entry++)
            wait_for(entry);
    }

  private:
    static constexpr unsigned POLLS_PER_HEALTH_CHECK = 1 << 24;
    Problem &problem;
    int workers;
    unsigned entries = 0;

    // A kernel that faulted will never answer.
    void require_no_fault() {
        cudaError_t status = cudaStreamQuery(problem.stream);
        if (status != cudaErrorNotReady) require_success(status, "the queue's kernel");
    }
};
