#include <cuda_runtime.h>

__global__ void explore(const int *walls, int side, const int *frontier, int size, int *levels,
                        int *next, int *count, int level) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size) return;
    int dx[4] = {1, -1, 0, 0}, dy[4] = {0, 0, 1, -1};
    for (int way = 0; way < 4; way++) {
        int x = frontier[i] % side + dx[way], y = frontier[i] / side + dy[way];
        int cell = y * side + x;
        if (x < 0 || x >= side || y < 0 || y >= side || walls[cell]) continue;
        if (atomicCAS(&levels[cell], -1, level) == -1) next[atomicAdd(count, 1)] = cell;
    }
}
