// A tiled product of two 1024 by 1024 matrices, for the replay page's benchmark.
#include <cstdio>
#include <vector>

constexpr int N = 1024, TILE = 16;

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        __syncthreads();
    }
    c[row * n + column] = sum;
}

int main() {
    std::vector<float> values(2 * N * N);
    unsigned seed = 1;
    for (float &value : values) value = (seed = seed * 1664525 + 1013904223) / 4294967296.0f;
    float *a, *b, *c, corner;
    size_t bytes = N * N * sizeof(float);
    cudaMalloc(&a, bytes);
    cudaMalloc(&b, bytes);
    cudaMalloc(&c, bytes);
    cudaMemcpy(a, values.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(b, values.data() + N * N, bytes, cudaMemcpyHostToDevice);
    multiply<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(a, b, c, N);
    cudaMemcpy(&corner, c + N * N - 1, sizeof corner, cudaMemcpyDeviceToHost);
    printf("%g\n", corner);
}
