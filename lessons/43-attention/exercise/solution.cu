#include <cuda_runtime.h>

constexpr int D = 4, TILE = 32;

__device__ float dot(const float *a, const float *b) {
    float sum = 0;
    for (int d = 0; d < D; d++) sum += a[d] * b[d];
    return sum;
}

__global__ void attend(const float *queries, const float *keys, const float *values, float *out,
                       int n) {
    __shared__ float key_tile[TILE * D], value_tile[TILE * D];
    int t = threadIdx.x, i = blockIdx.x * TILE + t;
    float query[D], sum[D] = {}, largest = -INFINITY, total = 0;
    for (int d = 0; d < D; d++) query[d] = i < n ? queries[i * D + d] : 0;
    for (int start = 0; start < n; start += TILE) {
        int count = min(TILE, n - start);
        for (int cell = t; cell < count * D; cell += TILE) {
            key_tile[cell] = keys[start * D + cell];
            value_tile[cell] = values[start * D + cell];
        }
        __syncthreads();
        for (int j = 0; j < count; j++) {
            float score = dot(query, &key_tile[j * D]);
            float new_largest = fmaxf(largest, score);
            float shrink = expf(largest - new_largest), weight = expf(score - new_largest);
            total = total * shrink + weight;
            for (int d = 0; d < D; d++) sum[d] = sum[d] * shrink + weight * value_tile[j * D + d];
            largest = new_largest;
        }
        __syncthreads();
    }
    if (i >= n) return;
    for (int d = 0; d < D; d++) out[i * D + d] = sum[d] / total;
}

void solve(const float *queries, const float *keys, const float *values, float *out, int n) {
    attend<<<(n + TILE - 1) / TILE, TILE>>>(queries, keys, values, out, n);
}
