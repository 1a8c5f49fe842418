// The host feeds a running kernel through a ring of four slots, in each way that people write it.
// schedules: all
// output: volatile 5330
// output: std::atomic 5330
// output: built-ins 5330
// output: fences 5330
// output: cuda::atomic_ref 5330
// output: __managed__ 5330
// output: a second thread 5330
#include <atomic>
#include <cuda/atomic>
#include <stdio.h>
#include <thread>

constexpr int SLOTS = 4, ITEMS = 20;

struct Ring {
    int slots[SLOTS], produced, consumed, sum;
};

__managed__ Ring variable;

using SystemInt = cuda::atomic_ref<int, cuda::thread_scope_system>;

__global__ void consume(Ring *ring) {
    for (int item = 0; item < ITEMS; item++) {
        while (SystemInt(ring->produced).load(cuda::memory_order_acquire) == item) {
        }
        ring->sum += ring->slots[item % SLOTS];
        SystemInt(ring->consumed).store(item + 1, cuda::memory_order_release);
    }
}

__global__ void consume_classic(Ring *ring) {
    for (int item = 0; item < ITEMS; item++) {
        while (*(volatile int *)&ring->produced == item) {
        }
        __threadfence_system();
        ring->sum += ring->slots[item % SLOTS];
        __threadfence_system();
        *(volatile int *)&ring->consumed = item + 1;
    }
}

struct Volatile {
    static int load(int &cell) { return *(volatile int *)&cell; }
    static void store(int &cell, int value) { *(volatile int *)&cell = value; }
};
struct Standard {
    static int load(int &cell) { return ((std::atomic<int> &)cell).load(); }
    static void store(int &cell, int) { ((std::atomic<int> &)cell)++; }
};
struct BuiltIn {
    static int load(int &cell) { return __atomic_load_n(&cell, __ATOMIC_ACQUIRE); }
    static void store(int &cell, int value) { __atomic_store_n(&cell, value, __ATOMIC_RELEASE); }
};
struct Fenced {
    static int load(int &cell) {
        int value = __atomic_load_n(&cell, __ATOMIC_RELAXED);
        std::atomic_thread_fence(std::memory_order_acquire);
        return value;
    }
    static void store(int &cell, int value) {
        std::atomic_thread_fence(std::memory_order_release);
        __atomic_store_n(&cell, value, __ATOMIC_RELAXED);
    }
};
struct Cuda {
    static int load(int &cell) { return SystemInt(cell).load(cuda::memory_order_acquire); }
    static void store(int &cell, int value) {
        SystemInt(cell).store(value, cuda::memory_order_release);
    }
};

template <class Style> static void produce(Ring *ring) {
    for (int item = 0; item < ITEMS; item++) {
        while (item - Style::load(ring->consumed) == SLOTS) {
        }
        ring->slots[item % SLOTS] = 2 * item * item + item + 10;
        Style::store(ring->produced, item + 1);
    }
}

// The sum is read with no call to wait: the last flag orders it.
template <class Style> static void feed(const char *name, void (*kernel)(Ring *), Ring *ring) {
    *ring = Ring{};
    kernel<<<1, 1>>>(ring);
    produce<Style>(ring);
    while (Style::load(ring->consumed) < ITEMS) {
    }
    printf("%s %d\n", name, ring->sum);
    cudaDeviceSynchronize();
}

int main() {
    Ring *pinned, *managed;
    cudaHostAlloc(&pinned, sizeof(Ring), cudaHostAllocMapped);
    cudaMallocManaged(&managed, sizeof(Ring));
    feed<Volatile>("volatile", consume_classic, pinned);
    feed<Standard>("std::atomic", consume, managed);
    feed<BuiltIn>("built-ins", consume, pinned);
    feed<Fenced>("fences", consume, managed);
    feed<Cuda>("cuda::atomic_ref", consume, managed);
    feed<Volatile>("__managed__", consume_classic, &variable);

    *pinned = Ring{};
    consume<<<1, 1>>>(pinned);
    std::thread producer(produce<BuiltIn>, pinned);
    cudaDeviceSynchronize();
    producer.join();
    printf("a second thread %d\n", pinned->sum);
}
