// Heat spreads from the middle of a plate. The edge is held at 0.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int SIDE = 5, STEPS = 2;

// The weight of the cell itself, and that of each neighbour.
__constant__ float weights[2];

__global__ void spread(const float *now, float *next) {
    int x = threadIdx.x, y = threadIdx.y, i = y * SIDE + x;
    if (x == 0 || y == 0 || x == SIDE - 1 || y == SIDE - 1) {
        next[i] = 0;
        return;
    }
    float around = now[i - 1] + now[i + 1] + now[i - SIDE] + now[i + SIDE];
    next[i] = weights[0] * now[i] + weights[1] * around;
}

int main() {
    float chosen[2] = {0.5f, 0.125f};
    cudaMemcpyToSymbol(weights, chosen, sizeof chosen);

    float *now, *next;
    cudaMallocManaged(&now, SIDE * SIDE * sizeof(float));
    cudaMallocManaged(&next, SIDE * SIDE * sizeof(float));
    for (int i = 0; i < SIDE * SIDE; i++) now[i] = i == SIDE * SIDE / 2 ? 64 : 0;

    for (int step = 0; step < STEPS; step++) {
        spread<<<1, dim3(SIDE, SIDE)>>>(now, next);
        float *spare = now;
        now = next;
        next = spare;
    }
    cudaDeviceSynchronize();

    for (int i = 0; i < SIDE * SIDE; i++) printf("%3g%s", now[i], (i + 1) % SIDE ? " " : "\n");
    cudaFree(now);
    cudaFree(next);
    return 0;
}
