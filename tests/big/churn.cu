// A loop that frees all that it makes, for long enough that every number is used again. A race
// between two streams after it must still be found.
#include <cstdio>

__managed__ int totals[100000];

__global__ void count(int *scratch) {
    *scratch = ++totals[0];
    totals[50000] = *scratch;
}

int main() {
    cudaStream_t first, streams[2];
    cudaEvent_t first_event, event;
    int *scratch;
    for (int i = 0; i < 17000; i++) {
        cudaStreamCreate(&streams[0]);
        cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
        cudaMalloc(&scratch, sizeof(int));
        count<<<1, 1, 0, streams[0]>>>(scratch);
        cudaEventRecord(event, streams[0]);
        if (!i) first = streams[0], first_event = event;
        cudaStreamDestroy(streams[0]);
        cudaEventSynchronize(event);
        cudaEventDestroy(event);
        cudaFree(scratch);
    }
    printf("%d %d ", totals[0], totals[50000]);
    cudaEventCreate(&event);
    for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
    if (cudaStreamQuery(first) == cudaErrorInvalidResourceHandle &&
        cudaEventQuery(first_event) == cudaErrorInvalidResourceHandle)
        puts("stale handles refused");
    cudaMalloc(&scratch, sizeof(int));
    for (cudaStream_t stream : streams) cudaMemsetAsync(scratch, 0, sizeof(int), stream);
}
