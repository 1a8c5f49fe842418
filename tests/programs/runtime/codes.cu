// The codes that calls return at their edges. codes.out is what an H100 printed, with CUDA 13.0.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) (__VA_ARGS__, show(#__VA_ARGS__, cudaPeekAtLastError()))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

static void show(const char *call, cudaError_t error) {
    cudaError_t last = cudaGetLastError();
    printf("%s: %s%s\n", call, cudaGetErrorName(error),
           last == error ? "" : " (not the last error)");
}

__device__ int table[4] = {1, 2, 3, 4};
__managed__ int counter = 7;
int on_host[4];

__global__ void nothing() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void with_shared(int *out) {
    __shared__ int cells[1024];
    cells[threadIdx.x] = 1;
    __syncthreads();
    if (out) *out = cells[0];
}
__global__ void wait_for(volatile int *flag) {
    while (!*flag) {
    }
}

static void launches() {
    LAUNCH(nothing<<<0, 0>>>());
    LAUNCH(nothing<<<1, 1025>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(nothing<<<1, dim3(1, 1024, 1)>>>());
    LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
    LAUNCH(nothing<<<dim3(1, 1, 65536), 1>>>());
    LAUNCH(nothing<<<1u << 31, 1>>>());
    LAUNCH(bounded<<<1, 129>>>());
    LAUNCH(nothing<<<1, 1, 49152>>>());
    LAUNCH(nothing<<<1, 1, 49153>>>());
    LAUNCH(with_shared<<<1, 1, 45056>>>(0));
    LAUNCH(with_shared<<<1, 1, 45057>>>(0));
    SHOW(cudaFuncSetAttribute(with_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 228353));
    SHOW(cudaFuncSetAttribute(with_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 228352));
    LAUNCH(with_shared<<<1, 1, 228352>>>(0));
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaLaunchKernel((void *)launches, 1, 1, 0, 0, 0));
    SHOW(cudaLaunchKernel((void *)nothing, 1, 1, 0, 0, 0));
    SHOW(cudaLaunchKernel((void *)nothing, 1, 2048, 0, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((void *)nothing, 100000, 256, 0, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((void *)nothing, 1, 2048, 0, 0, 0));

    cudaFuncAttributes facts;
    SHOW(cudaFuncGetAttributes(&facts, (void *)launches));
    SHOW(cudaFuncGetAttributes(&facts, bounded));
    VALUE(facts.maxThreadsPerBlock);
    VALUE(facts.maxDynamicSharedSizeBytes);
    SHOW(cudaFuncGetAttributes(&facts, with_shared));
    VALUE(facts.sharedSizeBytes);
    int blocks = -1, threads = -1;
    const int sizes[][2] = {{1, 0},    {65, 0}, {96, 0},     {700, 0},    {1024, 0},
                            {1025, 0}, {0, 0},  {64, 20000}, {64, 49152}, {64, 49153}};
    for (const int *size : sizes) {
        cudaError_t error =
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, size[0], size[1]);
        printf("occupancy of %d threads and %d bytes = %d\n", size[0], size[1],
               error ? -error : blocks);
        cudaGetLastError();
    }
    SHOW(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, nothing));
    VALUE(threads);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, nothing, 0, 300));
    VALUE(threads);
}

static void describe(const char *name, const void *pointer) {
    cudaPointerAttributes facts;
    SHOW(cudaPointerGetAttributes(&facts, pointer));
    printf("%s: type %d, device %d, device pointer %d, host pointer %d\n", name, facts.type,
           facts.device, facts.devicePointer != 0, facts.hostPointer != 0);
}

static void memory() {
    char *device, *other, *managed, *pinned, *result = (char *)1, host[4096] = {};
    size_t pitch = 0;
    SHOW(cudaMalloc(&result, 0));
    VALUE(result == 0);
    result = (char *)1;
    SHOW(cudaMalloc(&result, 1ull << 40));
    VALUE(result == 0);
    SHOW(cudaMalloc((void **)0, 4));
    SHOW(cudaMallocManaged(&result, 0));
    SHOW(cudaMallocManaged(&result, 4, 0));
    SHOW(cudaMallocHost(&result, 0));
    SHOW(cudaHostAlloc(&result, 4, 64));
    SHOW(cudaMallocPitch(&result, &pitch, 513, 2));
    VALUE(pitch);
    cudaMalloc(&device, 1024), cudaMalloc(&other, 1024);
    cudaMallocManaged(&managed, 1024), cudaMallocHost(&pinned, 1024);
    cudaMemset(device, 0, 1024), cudaMemset(other, 0, 1024), memset(managed, 0, 1024);
    describe("device", device + 5), describe("managed", managed), describe("pinned", pinned);
    describe("host", host), describe("null", 0), describe("__managed__", &counter);

    SHOW(cudaMemcpy(device, host, 1025, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device + 1, 1024, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pinned + 1, device, 1024, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(managed + 1, device, 1024, cudaMemcpyDefault));
    SHOW(cudaMemcpy(0, 0, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(0, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, 0, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(0, device, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 4, (cudaMemcpyKind)7));
    const char *names[] = {"host", "pinned", "managed", "device"};
    char *places[] = {host, pinned, managed, device};
    for (int to = 0; to < 4; to++)
        for (int from = 0; from < 4; from++) {
            printf("%s to %s, by direction:", names[from], names[to]);
            for (int kind = 0; kind < 5; kind++)
                printf(" %d", cudaMemcpy(places[to], places[from] + 8, 4, (cudaMemcpyKind)kind));
            printf("\n");
        }
    cudaGetLastError();
    SHOW(cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(&counter, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 16, host, 32, 20, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 16, host, 32, 20, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 512, host, 32, 20, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(device, 0, 1025));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaMemset(pinned, 0, 4));
    SHOW(cudaMemset(0, 0, 0));
    SHOW(cudaMemset(0, 0, 4));
    SHOW(cudaMemset2D(device, 16, 0, 20, 2));
    SHOW(cudaMemset2D(device, 16, 0, 20, 1));

    SHOW(cudaMemcpyToSymbol(table, host, 17));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 16));
    SHOW(cudaMemcpyToSymbol(on_host, host, 4));
    SHOW(cudaMemcpyToSymbol("table", host, 4));
    SHOW(cudaMemcpyToSymbol(&table, host, 4));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(table, device, 4, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyFromSymbol(host, counter, 4));
    SHOW(cudaGetSymbolSize(&pitch, table));
    VALUE(pitch);

    SHOW(cudaHostGetDevicePointer(&result, host, 0));
    SHOW(cudaHostGetDevicePointer(&result, pinned, 0));
    VALUE(result == pinned);
    SHOW(cudaHostGetDevicePointer(&result, managed, 0));
    char *heap = (char *)calloc(1 << 16, 1);
    SHOW(cudaHostUnregister(heap));
    SHOW(cudaHostRegister(heap, 1 << 16, 0));
    SHOW(cudaHostRegister(heap, 1 << 16, 0));
    SHOW(cudaHostRegister(pinned, 1024, 0));
    describe("registered", heap);
    SHOW(cudaMemset(heap, 1, 4));
    SHOW(cudaHostUnregister(heap));
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, absent = {cudaMemLocationTypeDevice, 99};
    SHOW(cudaMemPrefetchAsync(managed, 1024, gpu, 0));
    SHOW(cudaMemPrefetchAsync(managed, 1024, absent, 0));
    SHOW(cudaMemPrefetchAsync(device, 1024, gpu, 0));
    SHOW(cudaMemPrefetchAsync(managed, 0, gpu, 0));
    SHOW(cudaMemAdvise(managed, 1024, cudaMemAdviseSetReadMostly, gpu));
    SHOW(cudaMemAdvise(device, 1024, cudaMemAdviseSetReadMostly, gpu));

    SHOW(cudaFree(0));
    SHOW(cudaFreeHost(0));
    SHOW(cudaFree(host));
    SHOW(cudaFree(device + 4));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFreeHost(managed));
    SHOW(cudaFreeHost(host));
    SHOW(cudaFree(other));
    SHOW(cudaFree(other));
    SHOW(cudaMemcpy(other, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMallocAsync(&other, 64, 0));
    SHOW(cudaFreeAsync(other, 0));
    SHOW(cudaFreeAsync(device, 0));
}

static void streams() {
    cudaStream_t stream, apart;
    cudaEvent_t first, second, untimed;
    float time;
    int least, greatest, *flag;
    SHOW(cudaStreamCreateWithFlags(&stream, 2));
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    VALUE(least), VALUE(greatest);
    SHOW(cudaStreamCreateWithPriority(&stream, 0, -100));
    SHOW(cudaStreamGetPriority(stream, &least));
    VALUE(least);
    SHOW(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaEventCreateWithFlags(&first, 64));
    SHOW(cudaEventCreateWithFlags(&first, cudaEventInterprocess));
    cudaEventCreate(&first), cudaEventCreate(&second);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    SHOW(cudaEventQuery(first));
    SHOW(cudaEventSynchronize(first));
    SHOW(cudaStreamWaitEvent(stream, first));
    SHOW(cudaEventElapsedTime(&time, first, second));
    SHOW(cudaEventRecord(0));
    SHOW(cudaEventDestroy(0));
    cudaEventRecord(first), cudaEventRecord(untimed), cudaDeviceSynchronize();
    SHOW(cudaEventElapsedTime(&time, first, untimed));

    cudaMallocHost(&flag, sizeof *flag);
    *flag = 0;
    wait_for<<<1, 1, 0, stream>>>(flag);
    cudaEventRecord(second, stream);
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaStreamQuery(0));
    SHOW(cudaStreamQuery(apart));
    SHOW(cudaStreamQuery(cudaStreamPerThread));
    SHOW(cudaEventQuery(second));
    SHOW(cudaEventElapsedTime(&time, first, second));
    *(volatile int *)flag = 1;
    SHOW(cudaStreamDestroy(stream));
    SHOW(cudaEventSynchronize(second));
    SHOW(cudaEventElapsedTime(&time, first, second));
    VALUE(time > 0);
}

static void device() {
    int value;
    size_t limit;
    cudaDeviceProp facts;
    SHOW(cudaSetDevice(-1));
    SHOW(cudaGetDeviceProperties(&facts, 99));
    SHOW(cudaGetDeviceProperties(&facts, 0));
    VALUE(facts.major), VALUE(facts.minor), VALUE(facts.warpSize), VALUE(facts.memPitch);
    VALUE(facts.sharedMemPerBlock), VALUE(facts.sharedMemPerBlockOptin), VALUE(facts.totalConstMem);
    VALUE(facts.sharedMemPerMultiprocessor), VALUE(facts.regsPerBlock), VALUE(facts.maxGridSize[0]);
    VALUE(facts.maxThreadsPerMultiProcessor), VALUE(facts.maxBlocksPerMultiProcessor);
    VALUE(facts.maxThreadsDim[2]), VALUE(facts.textureAlignment), VALUE(facts.cooperativeLaunch);
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrMaxGridDimY, 0));
    VALUE(value);
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    for (int which = 0; which < 5; which++) {
        SHOW(cudaDeviceGetLimit(&limit, (cudaLimit)which));
        if (which != cudaLimitPrintfFifoSize && which != cudaLimitDevRuntimeSyncDepth) VALUE(limit);
    }
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    counter = 9;
    SHOW(cudaDeviceReset());
    SHOW(cudaMemcpyFromSymbol(&value, table, sizeof value));
    VALUE(value);
}

int main() {
    setvbuf(stdout, 0, _IOLBF, 0);
    launches(), memory(), streams(), device();
}
