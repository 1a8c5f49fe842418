// Loops that free what they make, for bench/history.sh. usage: history.cu -- LOOP ROUNDS
#include <cstdio>
#include <cstdlib>
#include <string>

// Only the loop that uses it has this variable, whose size would hide the others' growth.
#ifdef WITH_VARIABLE
__managed__ int big[1 << 22];
#else
__device__ int big[32];
#endif

__global__ void count(int *cells) { cells[threadIdx.x]++; }
__global__ void count_in_big() { big[threadIdx.x]++; }

void one_round(const std::string &loop, int *cells) {
    cudaStream_t stream = 0;
    cudaEvent_t event;
    int *own = cells, first;
    if (loop == "streams") cudaStreamCreate(&stream);
    if (loop == "buffers") cudaMalloc(&own, 128);
    if (loop == "managed") cudaMallocManaged(&own, 128);
    if (own != cells) cudaMemset(own, 0, 128);

    if (loop == "variable")
        count_in_big<<<1, 32>>>();
    else
        count<<<1, 32, 0, stream>>>(own);

    if (loop == "events") {
        cudaEventCreate(&event);
        cudaEventRecord(event);
        cudaEventSynchronize(event);
        cudaEventDestroy(event);
    }
    if (loop == "waits" || loop == "streams") cudaStreamSynchronize(stream);
    if (loop == "copies") cudaMemcpy(&first, cells, sizeof first, cudaMemcpyDeviceToHost);
    if (stream) cudaStreamDestroy(stream);
    if (own != cells) cudaFree(own);
}

int main(int, char **arguments) {
    int *cells;
    cudaMalloc(&cells, 128);
    cudaMemset(cells, 0, 128);
    for (int round = atoi(arguments[2]); round > 0; round--) one_round(arguments[1], cells);
    return cudaDeviceSynchronize();
}
