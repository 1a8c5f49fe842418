// Attention with no matrix of scores: a thread for each query, and the keys a tile at a time.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int TILE = 2; // also the number of queries, and of threads
constexpr int KEYS = 4;

__global__ void attend(const float *queries, const float *keys, const float *values, float *out) {
    __shared__ float key_tile[TILE], value_tile[TILE];
    int t = threadIdx.x;
    float query = queries[t];
    float largest = -INFINITY, total = 0, sum = 0;
    for (int start = 0; start < KEYS; start += TILE) {
        key_tile[t] = keys[start + t];
        value_tile[t] = values[start + t];
        __syncthreads();
        for (int j = 0; j < TILE; j++) {
            float score = query * key_tile[j];
            float new_largest = fmaxf(largest, score);
            float shrink = exp2f(largest - new_largest);
            float weight = exp2f(score - new_largest);
            total = total * shrink + weight;
            sum = sum * shrink + weight * value_tile[j];
            largest = new_largest;
        }
        __syncthreads();
    }
    out[t] = sum / total;
}

int main() {
    float numbers[] = {1, 0, 0, 1, 3, 2, 4, 1, 9, 3};
    float *queries, *keys, *values, *out;
    cudaMalloc(&queries, TILE * sizeof(float));
    cudaMalloc(&keys, KEYS * sizeof(float));
    cudaMalloc(&values, KEYS * sizeof(float));
    cudaMallocManaged(&out, TILE * sizeof(float));
    cudaMemcpy(queries, numbers, TILE * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(keys, numbers + TILE, KEYS * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(values, numbers + TILE + KEYS, KEYS * sizeof(float), cudaMemcpyHostToDevice);

    attend<<<1, TILE>>>(queries, keys, values, out);
    cudaDeviceSynchronize();

    printf("results: %g %g\n", out[0], out[1]);
    cudaFree(queries);
    cudaFree(keys);
    cudaFree(values);
    cudaFree(out);
    return 0;
}
