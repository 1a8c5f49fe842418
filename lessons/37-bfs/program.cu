// Breadth-first search, with a launch for each level and a thread for each vertex of the frontier.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int VERTICES = 6, EDGES = 7;

__global__ void explore(const int *starts, const int *targets, const int *frontier, int *levels,
                        int *next, int *count, int level) {
    int v = frontier[threadIdx.x];
    for (int edge = starts[v]; edge < starts[v + 1]; edge++) {
        int u = targets[edge];
        if (atomicCAS(&levels[u], -1, level) == -1) next[atomicAdd(count, 1)] = u;
    }
}

int *managed(const int *values, int length) {
    int *copy;
    cudaMallocManaged(&copy, length * sizeof(int));
    for (int i = 0; i < length; i++) copy[i] = values[i];
    return copy;
}

int main() {
    int edge_starts[] = {0, 2, 4, 5, 6, 7, 7}, edge_targets[] = {1, 2, 4, 3, 4, 5, 5};
    int unreached[] = {0, -1, -1, -1, -1, -1}, zeros[VERTICES] = {};
    int *starts = managed(edge_starts, VERTICES + 1), *targets = managed(edge_targets, EDGES);
    int *levels = managed(unreached, VERTICES), *count = managed(zeros, 1);
    int *frontier = managed(zeros, VERTICES), *next = managed(zeros, VERTICES);

    for (int level = 1, size = 1; size > 0; level++) {
        *count = 0;
        explore<<<1, size>>>(starts, targets, frontier, levels, next, count, level);
        cudaDeviceSynchronize();
        size = *count;
        int *spare = frontier;
        frontier = next;
        next = spare;
    }

    printf("levels:");
    for (int v = 0; v < VERTICES; v++) printf(" %d", levels[v]);
    printf("\n");
    cudaFree(starts);
    cudaFree(targets);
    cudaFree(levels);
    cudaFree(count);
    cudaFree(frontier);
    cudaFree(next);
    return 0;
}
