// Graphs, capture and pools, with their error codes. graphs.out is what an H200 printed.
#include <cstdint>
#include <cstdio>
#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

__global__ void add(int *cell, int amount) { *cell += amount; }
__global__ void count_down(int *cell, cudaGraphConditionalHandle again) {
    cell[1] += cell[0];
    cudaGraphSetConditional(again, --cell[0] > 0);
}
static void double_it(void *number) { *(int *)number *= 2; }

static cudaStream_t stream, side;
static cudaEvent_t event;
static int *cells;

static void show_after(const char *name, cudaGraphExec_t executable) {
    int host[2];
    cudaGraphLaunch(executable, stream);
    cudaMemcpy(host, cells, sizeof host, cudaMemcpyDeviceToHost);
    printf("%s: %d %d\n", name, host[0], host[1]);
}

static cudaGraph_t capture_fork(int amount, bool has_tail) {
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(cells, 0, 8, stream);
    cudaEventRecord(event, stream);
    cudaStreamWaitEvent(side, event);
    add<<<1, 1, 0, stream>>>(cells, amount);
    add<<<1, 1, 0, side>>>(cells + 1, 2 * amount);
    cudaEventRecord(event, side);
    cudaStreamWaitEvent(stream, event);
    if (has_tail) add<<<1, 1, 0, stream>>>(cells + 1, 100);
    cudaStreamEndCapture(stream, &graph);
    return graph;
}

static void updates() {
    cudaGraph_t graph = capture_fork(1, true);
    cudaGraphExec_t executable;
    cudaGraphNode_t nodes[6];
    size_t count = 6, roots, edges;
    cudaGraphGetNodes(graph, nodes, &count);
    cudaGraphGetRootNodes(graph, nullptr, &roots);
    cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
    printf("%zu nodes, %zu roots, %zu edges\n", count, roots, edges);
    cudaGraphInstantiate(&executable, graph);
    show_after("captured", executable);
    cudaKernelNodeParams kernel;
    cudaGraphKernelNodeGetParams(nodes[3], &kernel);
    int amount = *(int *)kernel.kernelParams[1] * 7;
    void *arguments[] = {kernel.kernelParams[0], &amount};
    kernel.kernelParams = arguments;
    cudaGraphExecKernelNodeSetParams(executable, nodes[3], &kernel);
    cudaGraphNodeSetEnabled(executable, nodes[1], 0);
    show_after("changed", executable);
    cudaGraphExecUpdateResultInfo info;
    SHOW(cudaGraphExecUpdate(executable, capture_fork(5, true), &info));
    show_after("updated", executable);
    SHOW(cudaGraphExecUpdate(executable, capture_fork(5, false), &info));
    printf("result %d\n", info.result);
    SHOW(cudaGraphAddDependencies(graph, &nodes[0], &nodes[1], nullptr, 1));
    SHOW(cudaGraphAddDependencies(graph, &nodes[3], &nodes[0], nullptr, 1));
    SHOW(cudaGraphInstantiate(&executable, graph));
}

static void node_by_node() {
    cudaGraph_t graph, outer;
    cudaGraphNode_t fill, loop, copy, host, child;
    cudaGraphCreate(&graph, 0);
    cudaMemsetParams fours = {cells, 0, 4, 4, 2, 1};
    cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &fours);
    cudaGraphNodeParams parameters = {};
    parameters.type = cudaGraphNodeTypeConditional;
    cudaGraphConditionalHandleCreate(&parameters.conditional.handle, graph, 1,
                                     cudaGraphCondAssignDefault);
    parameters.conditional.type = cudaGraphCondTypeWhile, parameters.conditional.size = 1;
    cudaGraphAddNode(&loop, graph, &fill, nullptr, 1, &parameters);
    cudaStreamBeginCaptureToGraph(side, parameters.conditional.phGraph_out[0], nullptr, nullptr, 0,
                                  cudaStreamCaptureModeRelaxed);
    count_down<<<1, 1, 0, side>>>(cells, parameters.conditional.handle);
    cudaStreamEndCapture(side, nullptr);
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph);
    for (int i = 0; i < 2; i++) show_after("loop", executable);

    static int number;
    cudaHostNodeParams function = {double_it, &number};
    cudaGraphCreate(&outer, 0);
    cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, capture_fork(3, true));
    cudaGraphAddMemcpyNode1D(&copy, outer, &child, 1, &number, cells + 1, 4, cudaMemcpyDefault);
    cudaGraphAddHostNode(&host, outer, &copy, 1, &function);
    cudaGraphInstantiate(&executable, outer);
    cudaGraphDestroy(outer);
    for (int i = 0; i < 2; i++) show_after("nested", executable);
    printf("on the host: %d\n", number);
}

#define IN_CAPTURE(call)                                                                           \
    do {                                                                                           \
        cudaGraph_t graph;                                                                         \
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);                               \
        add<<<1, 1, 0, stream>>>(cells, 1);                                                        \
        cudaEventRecord(event, stream);                                                            \
        cudaError_t error = (call);                                                                \
        printf("%s: %d", #call, error);                                                            \
        printf(", then %d\n", cudaStreamEndCapture(stream, &graph));                               \
        cudaGetLastError();                                                                        \
    } while (0)

static void forbidden() {
    int number, *more;
    cudaEvent_t outside;
    cudaEventCreate(&outside);
    cudaEventRecord(outside, side);
    IN_CAPTURE(cudaStreamSynchronize(stream));
    IN_CAPTURE(cudaStreamQuery(stream));
    IN_CAPTURE(cudaStreamSynchronize(side));
    IN_CAPTURE(cudaDeviceSynchronize());
    IN_CAPTURE(cudaEventSynchronize(event));
    IN_CAPTURE(cudaMalloc(&more, 4));
    IN_CAPTURE(cudaMemcpy(&number, cells, 4, cudaMemcpyDeviceToHost));
    IN_CAPTURE(cudaMemcpyAsync(&number, cells, 4, cudaMemcpyDeviceToHost, stream));
    IN_CAPTURE((add<<<1, 1>>>(cells, 1), cudaGetLastError()));
    IN_CAPTURE((add<<<1, 2048, 0, stream>>>(cells, 1), cudaGetLastError()));
    IN_CAPTURE(cudaStreamWaitEvent(stream, outside));
    IN_CAPTURE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    IN_CAPTURE(cudaStreamWaitEvent(side, event));
    IN_CAPTURE((cudaStreamWaitEvent(side, event), cudaMemsetAsync(cells, 0, 4, side)));
    SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(stream, nullptr));
    for (int error = 900; error <= 910; error++) puts(cudaGetErrorString((cudaError_t)error));
}

static void pools() {
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    cudaMemPool_t pool;
    cudaMemPoolCreate(&pool, &properties);
    int *first, *second;
    cudaMallocFromPoolAsync(&first, 4096, pool, stream);
    cudaMallocAsync(&second, 8192, pool, stream);
    cudaFreeAsync(first, stream);
    cudaStreamSynchronize(stream);
    for (int attribute = 4; attribute <= 8; attribute++) {
        uint64_t value = 0;
        cudaMemPoolGetAttribute(pool, (cudaMemPoolAttr)attribute, &value);
        printf("pool attribute %d: %llu\n", attribute, (unsigned long long)value);
    }
    cudaFree(second);
    SHOW(cudaMemPoolDestroy(pool));

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&first, 8, stream);
    cudaMemsetAsync(first, 1, 8, stream);
    cudaMemcpyAsync(cells, first, 8, cudaMemcpyDeviceToDevice, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    show_after("allocated", executable);
    SHOW(cudaGraphLaunch(executable, stream));
    SHOW(cudaFreeAsync(first, stream));
    SHOW(cudaGraphLaunch(executable, stream));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaFree(first));
}

int main() {
    nvtxRangePushA("graphs");
    cudaMalloc(&cells, 8);
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    cudaEventCreate(&event);
    updates();
    node_by_node();
    forbidden();
    pools();
    nvtxRangePop();
    cudaGetLastError();
}
