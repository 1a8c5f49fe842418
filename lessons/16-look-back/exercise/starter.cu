#include <climits>
#include <cuda_runtime.h>

constexpr int BLOCK = 64;
enum { NOTHING, OWN, PREFIX };

struct Status {
    int state, own, prefix;
};

// Returns the largest value in the tiles before this one, whose own largest is `own`.
__device__ int look_back(Status *tiles, int number, int own) {
    // TODO: publish, walk back, and publish again.
    return INT_MIN;
}

__global__ void running_max(const int *in, int *out, int n, int *ticket, Status *tiles) {
    __shared__ int tile[BLOCK], number, before;
    int t = threadIdx.x;
    if (t == 0) number = atomicAdd(ticket, 1);
    __syncthreads();

    int i = number * BLOCK + t;
    tile[t] = i < n ? in[i] : INT_MIN;
    for (int offset = 1; offset < BLOCK; offset *= 2) {
        __syncthreads();
        int left = t >= offset ? tile[t - offset] : INT_MIN;
        __syncthreads();
        tile[t] = max(tile[t], left);
    }

    if (t == BLOCK - 1) before = look_back(tiles, number, tile[t]);
    __syncthreads();
    if (i < n) out[i] = max(before, tile[t]);
}

void solve(const int *in, int *out, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    int *ticket;
    Status *tiles;
    cudaMalloc(&ticket, sizeof(int));
    cudaMalloc(&tiles, blocks * sizeof(Status));
    cudaMemset(ticket, 0, sizeof(int));
    cudaMemset(tiles, 0, blocks * sizeof(Status));
    running_max<<<blocks, BLOCK>>>(in, out, n, ticket, tiles);
    cudaFree(ticket);
    cudaFree(tiles);
}
