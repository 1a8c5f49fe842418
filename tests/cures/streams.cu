// Order between streams, the nodes of a graph, and the host.
#include "cases.cuh"

__global__ void fill(int *cells) { cells[threadIdx.x] = 1; }
__global__ void twice(int *cells) { cells[threadIdx.x] *= 2; }

static int first_of(const int *cells) {
    int host = 0;
    cudaDeviceSynchronize();
    cudaMemcpy(&host, cells, sizeof host, cudaMemcpyDeviceToHost);
    return host;
}

CASE(missing_edge, "make one a dependency of the other") {
    int *cells = zeros(1);
    void *arguments[] = {&cells};
    cudaKernelNodeParams first = {(void *)fill, 1, 1, 0, arguments}, second = first;
    second.func = (void *)twice;
    cudaGraph_t graph;
    cudaGraphNode_t before, after;
    cudaGraphExec_t executable;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&before, graph, nullptr, 0, &first);
    cudaGraphAddKernelNode(&after, graph, &before, CURED, &second);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, 0);
    return first_of(cells) == 2;
}

CASE(overtaken_fill, "use the call's Async form") {
    const size_t bytes = 1 << 20;
    int *cells;
    cudaStream_t stream;
    cudaMalloc(&cells, bytes);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    if (CURED)
        cudaMemsetAsync(cells, 0, bytes, stream);
    else
        cudaMemset(cells, 0, bytes);
    fill<<<1, 1, 0, stream>>>(cells);
    return first_of(cells) == 1;
}

__global__ void count_blocks(int *total) {
    CURED ? atomicAdd(total, 1) : atomicAdd_block(total, 1);
}
CASE(narrow_scope, "use device scope") {
    int *total = zeros(1);
    count_blocks<<<2, 1>>>(total);
    return first_of(total) == 2;
}

__global__ void answer(volatile int *flag, bool signals) {
    if (signals) *flag = 1;
}
CASE(host_waits_in_vain, "kernel ended") {
    volatile int *flag = zeros(1);
    answer<<<1, 1>>>(flag, CURED);
    while (!*flag) continue;
    return waited();
}

CASE(wild_pointer, "check where the pointer comes from") {
    int *cells = zeros(1);
    fill<<<1, 1>>>(CURED ? cells : (int *)0x123400000000);
    return waited() && *cells == 1;
}
