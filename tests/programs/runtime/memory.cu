// Each kind of memory and copy, and work that has to wait behind a kernel.
// output: box 0 0 15 16 19 20 27 28 31 32
// output: rows 7 7 -1 7 7 -1
// output: symbols 11 22 3 4
// output: managed variables 5 6 16, then 116
// output: registered 2 4 6 8
// output: pointers in managed memory 3
// output: large 3145728 of 3145728
// output: behind a kernel: not ready, 0 calls
// output: then 41 1 1
// output: cooperative 64
// output: one thread each 4 4
#include <cooperative_groups.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                \
    if (cudaError_t error = (call)) printf("line %d: %s\n", __LINE__, cudaGetErrorName(error))

__constant__ int factors[2];
__device__ int products[4] = {1, 2, 3, 4};
__managed__ int cells[2] = {4, 5}, total;

__global__ void multiply() { products[threadIdx.x] *= factors[threadIdx.x]; }
__global__ void add_one(int *values) { values[threadIdx.x]++; }
__global__ void add_up() { total += cells[0] + cells[1]; }
__global__ void twice(int *values) { values[threadIdx.x] *= 2; }
__global__ void follow(int **pointer) { **pointer = 3; }
__global__ void wait_for(volatile int *flag) {
    while (!*flag) {
    }
}
__global__ void count_blocks(int *count) {
    atomicAdd(count, 1);
    cooperative_groups::this_grid().sync();
    if (blockIdx.x == 0) count[1] = count[0];
}

static void boxes_and_rows() {
    char host[3][3][4], back[10] = {};
    for (int i = 0; i < 36; i++) ((char *)host)[i] = i;
    cudaPitchedPtr device;
    CHECK(cudaMalloc3D(&device, make_cudaExtent(4, 3, 3)));
    CHECK(cudaMemset3D(device, -1, make_cudaExtent(4, 3, 3)));
    cudaMemcpy3DParms in = {}, out = {};
    in.srcPtr = make_cudaPitchedPtr(host, 4, 4, 3), in.dstPtr = device;
    in.srcPos = make_cudaPos(2, 0, 1), in.dstPos = make_cudaPos(1, 1, 1);
    in.extent = out.extent = make_cudaExtent(2, 2, 2);
    in.kind = out.kind = cudaMemcpyDefault;
    out.srcPtr = device, out.srcPos = in.dstPos,
    out.dstPtr = make_cudaPitchedPtr(back + 2, 2, 2, 2);
    for (int i = 0; i < 36; i++) ((char *)host)[i]++;
    CHECK(cudaMemcpy3D(&in));
    CHECK(cudaMemcpy3D(&out));
    printf("box");
    for (char value : back) printf(" %d", value);
    CHECK(cudaMemset2D(device.ptr, device.pitch, 7, 2, 2));
    CHECK(cudaMemcpy2D(back, 3, device.ptr, device.pitch, 3, 2, cudaMemcpyDeviceToHost));
    printf("\nrows %d %d %d %d %d %d\n", back[0], back[1], back[2], back[3], back[4], back[5]);
}

static void variables() {
    int values[4] = {11, 11};
    CHECK(cudaMemcpyToSymbol(factors, values, sizeof factors));
    multiply<<<1, 2>>>();
    CHECK(cudaMemcpyFromSymbol(values, products, sizeof values));
    printf("symbols %d %d %d %d\n", values[0], values[1], values[2], values[3]);

    total = 5;
    add_one<<<1, 2>>>(cells);
    add_up<<<1, 1>>>();
    CHECK(cudaDeviceSynchronize());
    printf("managed variables %d %d %d, ", cells[0], cells[1], total);
    sscanf("105", "%d", &total);
    add_up<<<1, 1>>>();
    CHECK(cudaDeviceSynchronize());
    printf("then %d\n", total);
}

static void host_memory() {
    int *heap = (int *)malloc(4 * sizeof(int)), *mapped, **pointer;
    CHECK(cudaHostRegister(heap, 4 * sizeof(int), cudaHostRegisterMapped));
    CHECK(cudaHostGetDevicePointer(&mapped, heap, 0));
    for (int i = 0; i < 4; i++) heap[i] = i + 1;
    twice<<<1, 4>>>(mapped);
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaHostUnregister(heap));
    printf("registered %d %d %d %d\n", heap[0], heap[1], heap[2], heap[3]);

    CHECK(cudaMallocManaged(&pointer, sizeof *pointer));
    CHECK(cudaMallocManaged(pointer, sizeof **pointer));
    follow<<<1, 1>>>(pointer);
    CHECK(cudaDeviceSynchronize());
    printf("pointers in managed memory %d\n", **pointer);

    int size = 3 << 20, same = 0;
    char *large = (char *)malloc(2 * size), *device;
    for (int i = 0; i < size; i++) large[i] = i % 251;
    CHECK(cudaMallocAsync(&device, size, 0));
    CHECK(cudaMemcpy(device, large, size, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(large + size, device, size, cudaMemcpyDeviceToHost));
    CHECK(cudaFreeAsync(device, 0));
    for (int i = 0; i < size; i++) same += large[i] == large[size + i];
    printf("large %d of %d\n", same, size);
}

static int calls, seen;

static void queued_work() {
    int *pinned, *device, value = 40;
    cudaStream_t first, second;
    cudaEvent_t done;
    CHECK(cudaMallocHost(&pinned, 2 * sizeof(int)));
    CHECK(cudaMalloc(&device, sizeof(int)));
    cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&done);
    pinned[0] = 0;
    wait_for<<<1, 1, 0, first>>>(pinned);
    CHECK(cudaMemcpyAsync(device, &value, sizeof value, cudaMemcpyHostToDevice, first));
    value = 0; // the call has taken its copy
    CHECK(cudaEventRecord(done, first));
    CHECK(cudaStreamWaitEvent(second, done));
    add_one<<<1, 1, 0, second>>>(device);
    CHECK(cudaMemcpyAsync(pinned + 1, device, sizeof value, cudaMemcpyDeviceToHost, second));
    CHECK(cudaLaunchHostFunc(second, [](void *result) { seen = *(int *)result; }, pinned + 1));
    CHECK(cudaStreamAddCallback(second, [](cudaStream_t, cudaError_t, void *) { calls++; }, 0, 0));
    printf("behind a kernel: %s, %d calls\n", cudaStreamQuery(second) ? "not ready" : "ready",
           calls);
    *(volatile int *)pinned = 1;
    while (cudaStreamQuery(second) == cudaErrorNotReady) {
    }
    printf("then %d %d %d\n", pinned[1], seen == 41, calls);
}

static void *count_to_four(void *result) {
    int *device;
    CHECK(cudaMalloc(&device, sizeof(int)));
    CHECK(cudaMemsetAsync(device, 0, sizeof(int), cudaStreamPerThread));
    for (int i = 0; i < 4; i++) add_one<<<1, 1, 0, cudaStreamPerThread>>>(device);
    CHECK(
        cudaMemcpyAsync(result, device, sizeof(int), cudaMemcpyDeviceToHost, cudaStreamPerThread));
    CHECK(cudaStreamSynchronize(cudaStreamPerThread));
    return 0;
}

int main() {
    boxes_and_rows(), variables(), host_memory(), queued_work();

    int *count, results[2];
    CHECK(cudaMallocManaged(&count, 2 * sizeof(int)));
    count[0] = 0;
    void *arguments[] = {&count};
    CHECK(cudaLaunchCooperativeKernel(count_blocks, 64, 1, arguments));
    CHECK(cudaDeviceSynchronize());
    printf("cooperative %d\n", count[1]);

    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, count_to_four, &results[i]);
    for (pthread_t thread : threads) pthread_join(thread, 0);
    printf("one thread each %d %d\n", results[0], results[1]);
}
