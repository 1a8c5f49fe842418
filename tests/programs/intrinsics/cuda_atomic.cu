// cuda::atomic orders memory between blocks, and between the host and a running kernel.
// schedules: all
#include <cstdio>
#include <cuda/atomic>
#include <cuda/std/atomic>
#include <new>

struct Mailbox {
    cuda::std::atomic<int> turn{0};
    int letter = 0;
    cuda::atomic<float> sum{0};
    cuda::atomic<int *> next{nullptr};
    cuda::std::atomic_flag lock{};
    int guarded = 0, cells[8] = {};
};

__global__ void answer(Mailbox *box) {
    box->turn.wait(0, cuda::std::memory_order_acquire);
    box->letter *= 2;
    cuda::atomic_thread_fence(cuda::memory_order_release);
    box->turn.store(2, cuda::memory_order_relaxed);
}

__global__ void gather(Mailbox *box) {
    box->sum += 0.25f;
    *box->next++ = 1;
    while (box->lock.test_and_set(cuda::memory_order_acquire)) continue;
    box->guarded += 3;
    box->lock.clear(cuda::memory_order_release);
}

int main() {
    void *memory;
    cudaMallocHost(&memory, sizeof(Mailbox));
    Mailbox *box = new (memory) Mailbox;
    box->next = box->cells;
    answer<<<1, 1>>>(box);
    box->letter = 21;
    box->turn++;
    for (int expected = 2; !box->turn.compare_exchange_weak(expected, 3);) expected = 2;
    printf("%d\n", box->letter); // output: 42

    gather<<<3, 2>>>(box);
    cudaDeviceSynchronize();
    printf("%g %td %d %d %d\n", box->sum.load(), box->next - box->cells, box->cells[5],
           box->guarded, (int)box->turn);
    // output: 1.5 6 1 18 3
}
