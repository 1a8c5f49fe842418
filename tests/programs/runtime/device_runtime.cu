// malloc, new and launches in kernels. For a GPU, build it with -rdc=true.
#include <cstdio>
#include <memory>

struct Shape {
    __device__ virtual ~Shape() {}
    __device__ virtual int area() const = 0;
};

struct Square : Shape {
    int *side;
    __device__ Square(int length) : side(new int[3]{length}) {}
    __device__ ~Square() { delete[] side; }
    __device__ int area() const override { return side[0] * side[0] + side[2]; }
};

__global__ void build(Shape **shapes) { shapes[threadIdx.x] = new Square(threadIdx.x); }

__global__ void measure(Shape **shapes, int *total) {
    Shape *shape = shapes[blockDim.x - 1 - threadIdx.x];
    atomicAdd(total, shape->area());
    delete shape;
}

// Together these ask for the heap many times over, so one thread gets what another has freed.
__global__ void churn(int *total) {
    for (int round = 0; round < 20; round++) {
        int *block = (int *)malloc(100000);
        if (!block) continue;
        block[0] = block[24999] = round;
        atomicAdd(total, block[0] + block[24999]);
        free(block);
    }
    if (!malloc(64 << 20)) atomicAdd(total, 1000000);
}

struct Span {
    int *cells;
    short count;
    char padding[3];
};

template <class T> __global__ void add(T *cells, char amount, const int *unused) { cells[threadIdx.x] += amount; }

__global__ void halve(Span span, int depth) {
    if (span.count == 1)
        span.cells[0] += depth;
    else
        halve<<<1, 1, 0, cudaStreamFireAndForget>>>({span.cells, (short)(span.count / 2)}, depth + 1);
    if (span.count > 1) halve<<<1, 1>>>({span.cells + span.count / 2, (short)(span.count - span.count / 2)}, depth + 1);
}

__global__ void print_cells(const int *cells, int count) {
    for (int i = 0; i < count; i++) printf("%d%c", cells[i], i + 1 < count ? ' ' : '\n');
}

__device__ void order_streams(int *cells) {
    cudaStream_t first, second;
    cudaEvent_t added;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&added, cudaEventDisableTiming);
    add<<<1, 4, 0, first>>>(cells, 10, NULL);
    cudaEventRecord(added, first);
    cudaStreamWaitEvent(second, added, 0);
    cudaMemcpyAsync(cells + 4, cells, 4 * sizeof(int), cudaMemcpyDeviceToDevice, second);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}

__global__ void parent(int *cells) {
    for (int i = 0; i < 15; i++) cells[i] = i < 4 ? i : 0;
    print_cells<<<1, 1, 0, cudaStreamTailLaunch>>>(cells, 15);
    order_streams(cells);
    halve<<<1, 1>>>(Span{cells + 8, 7}, 0);
    add<int><<<1, 2000>>>(cells, 1, nullptr);
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}

int main() {
    Shape **shapes;
    int *cells, total;
    cudaMalloc(&shapes, 40 * sizeof *shapes);
    cudaMalloc(&cells, 16 * sizeof *cells);
    std::shared_ptr<int> owner(cells, cudaFree);
    std::unique_ptr<Shape *, decltype(&cudaFree)> other_owner(shapes, cudaFree);
    cudaMemset(cells, 0, sizeof *cells);
    build<<<1, 40>>>(shapes);
    measure<<<1, 40>>>(shapes, cells);
    churn<<<2, 4>>>(cells);
    cudaMemcpy(&total, cells, sizeof total, cudaMemcpyDeviceToHost);
    printf("%d\n", total);
    printf("%s\n", cudaGetErrorName(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20)));
    cudaGetLastError();
    parent<<<1, 1>>>(cells);
    add<<<1, 15>>>(cells, 100, nullptr);
    print_cells<<<1, 1>>>(cells, 15);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
