static_assert(SLOTS == 2 && WIDTH == 4 && sizeof(Queue) <= 64, "keep the ring at 2 slots of 4");

// Starts the learner's worker, posts the rows and closes the queue.
void solve(const int *in, int *out, int n) {
    constexpr int MOST_JOBS = 16;
    int rows[MOST_JOBS][WIDTH];
    hipMemcpy(rows, in, n * sizeof rows[0], hipMemcpyDeviceToHost);

    Queue *queue;
    hipHostMalloc(&queue, sizeof(Queue), hipHostMallocCoherent);
    *queue = {};

    worker<<<1, WIDTH>>>(queue, out);
    for (int entry = 0; entry < n; entry++) post(queue, entry, rows[entry]);
    close_queue(queue);

    hipDeviceSynchronize();
    hipHostFree(queue);
}
