// Calls and launches that fail.
#include "cases.cuh"

__global__ void count(int *total, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(total, 1);
}
__global__ void mark(int *cell) { *cell = 1; }

static bool counts(dim3 grid, dim3 block, int n, size_t shared = 0) {
    int *total = zeros(1);
    count<<<grid, block, shared>>>(total, n);
    return waited() && *total == n;
}

static int *fresh(size_t count) {
    int *cells;
    cudaMalloc(&cells, count * sizeof(int));
    return cells;
}

CASE(no_blocks, "round the number of blocks up") {
    return counts((CURED ? 20 + 31 : 20) / 32, 32, 20);
}

CASE(large_block, "cover the data with more blocks") {
    return CURED ? counts(2, 800, 1600) : counts(1, 1600, 1600);
}

CASE(large_grid, "launch fewer blocks") {
    return CURED ? counts(8, 1, 70) : counts(dim3(1, 70000), 1, 70);
}

CASE(large_tile, "cudaFuncAttributeMaxDynamicSharedMemorySize") {
    if (CURED) cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10);
    return counts(1, 8, 8, 64 << 10);
}

CASE(not_resident, "how many blocks fit") {
    int *total = zeros(1), n = 100, each = 0;
    void *arguments[] = {&total, &n};
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, count, 32, 0);
    cudaLaunchCooperativeKernel((void *)count, CURED ? each : 1 << 20, 32, arguments);
    return waited() && *total == n;
}

CASE(too_many_threads, "check the size of the grid") { return counts(CURED ? 1 : 1 << 30, 32, 32); }

CASE(no_configuration, "pointer<<<blocks, threads>>>") {
    int *cell = zeros(1);
    void (*pointer)(int *) = mark;
    if (CURED)
        pointer<<<1, 1>>>(cell);
    else
        pointer(cell);
    return waited() && *cell;
}

CASE(fetch_backwards, "the direction is cudaMemcpyDeviceToHost") {
    int host = 0, *cell = fresh(1);
    mark<<<1, 1>>>(cell);
    cudaMemcpy(&host, cell, sizeof host, CURED ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice);
    return host;
}

CASE(send_backwards, "the direction is cudaMemcpyHostToDevice") {
    int host = 0;
    cudaMemcpy(fresh(1), &host, 4, CURED ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);
    return true;
}

CASE(address_of_pointer, "without &") {
    int *cell = fresh(1);
    cudaMemset(CURED ? (void *)cell : &cell, 0, sizeof(int));
    return true;
}

static void allocate_for(std::conditional_t<CURED, int *&, int *> pointer) { pointer = fresh(1); }
CASE(allocated_elsewhere, "needs the pointer's address") {
    int *cell = nullptr;
    allocate_for(cell);
    cudaMemset(cell, 0, sizeof(int));
    return true;
}

CASE(long_copy, "no more than both sides were allocated with") {
    cudaMemset(fresh(4), 0, 4 * (CURED ? sizeof(int) : sizeof(double)));
    return true;
}

CASE(copy_after_free, "free a buffer only after its last use") {
    int *cell = fresh(1);
    if (!CURED) cudaFree(cell);
    cudaMemset(cell, 0, sizeof(int));
    return true;
}

CASE(pitch_in_elements, "pitches and widths are in bytes") {
    cudaMemset2D(fresh(16), CURED ? 4 * sizeof(int) : 4, 0, 4 * sizeof(int), 4);
    return true;
}

__device__ int table[4];
CASE(variable_as_pointer, "cudaMemcpyToSymbol") {
    int host[4] = {};
    if (CURED)
        cudaMemcpyToSymbol(table, host, sizeof host);
    else
        cudaMemcpy(table, host, sizeof host, cudaMemcpyHostToDevice);
    return true;
}

CASE(time_too_soon, "call cudaEventSynchronize") {
    cudaEvent_t start, stop;
    float time = -1;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    cudaEventRecord(start);
    mark<<<1, 1>>>(zeros(1));
    cudaEventRecord(stop);
    if (CURED) cudaEventSynchronize(stop);
    cudaEventElapsedTime(&time, start, stop);
    return time >= 0;
}

CASE(unchecked, "compare each call's result with cudaSuccess") {
    if (CURED) return cudaSetDevice(5) != cudaSuccess;
    cudaSetDevice(5);
    return true;
}

PROGRAM(symptom) {
    int host, *cell = fresh(1);
    mark<<<1, 1600>>>(cell);
    cudaMemcpy(&host, cell, sizeof host, cudaMemcpyDeviceToHost);
    return host == 1;
}
