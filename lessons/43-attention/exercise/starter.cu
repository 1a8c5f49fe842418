#include <cuda_runtime.h>

constexpr int D = 4, TILE = 32;

__device__ float dot(const float *a, const float *b) {
    float sum = 0;
    for (int d = 0; d < D; d++) sum += a[d] * b[d];
    return sum;
}

// TODO: one pass over the keys and values, a tile at a time.
__global__ void attend(const float *queries, const float *keys, const float *values, float *out,
                       int n) {
    int i = blockIdx.x * TILE + threadIdx.x;
    if (i >= n) return;
    float query[D], sum[D] = {}, largest = -INFINITY, total = 0;
    for (int d = 0; d < D; d++) query[d] = queries[i * D + d];
    for (int j = 0; j < n; j++) largest = fmaxf(largest, dot(query, &keys[j * D]));
    for (int j = 0; j < n; j++) {
        float weight = expf(dot(query, &keys[j * D]) - largest);
        total += weight;
        for (int d = 0; d < D; d++) sum[d] += weight * values[j * D + d];
    }
    for (int d = 0; d < D; d++) out[i * D + d] = sum[d] / total;
}

void solve(const float *queries, const float *keys, const float *values, float *out, int n) {
    attend<<<(n + TILE - 1) / TILE, TILE>>>(queries, keys, values, out, n);
}
