// Only edges order a graph's nodes, and only streams order the use of a pool's memory.
__global__ void produce(int *cell) { *cell = 1; }                   // error: race
__global__ void consume(const int *cell, int *out) { *out = *cell; } // error: race
__global__ void use_late(int *cell) { *cell = 2; }                  // error: race cudaFreeAsync

int main() {
    int *cell, *out, *pooled;
    cudaMalloc(&cell, 4);
    cudaMalloc(&out, 4);
    cudaStream_t stream, side;
    cudaEvent_t event;
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    cudaEventCreate(&event);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, stream);
    cudaStreamWaitEvent(side, event);
    produce<<<1, 1, 0, stream>>>(cell);    // error: race
    consume<<<1, 1, 0, side>>>(cell, out); // error: race
    cudaEventRecord(event, side);
    cudaStreamWaitEvent(stream, event);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, 0);

    cudaMallocAsync(&pooled, 4, stream);
    cudaStreamSynchronize(stream);
    use_late<<<1, 1, 0, side>>>(pooled); // error: race
    cudaFreeAsync(pooled, stream);       // error: race
    cudaDeviceSynchronize();
}
