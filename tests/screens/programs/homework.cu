// Kernels in the shapes that homework takes: flat images, a tiled product, structs and calls.
#include <cstdio>

#define TILE 4
constexpr int WIDTH = 10, HEIGHT = 2 * 3;

// The right edge is tested with <=, so its threads read the start of the next row.
__global__ void smear(const int *image, int *result, int columns, int rows) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int total = 0;
    for (int across = x - 1; across <= x + 1; across++)
        if (across >= 0 && across <= columns && y + 1 < rows) total += image[y * columns + across];
    result[y * columns + x] = total;
}

__global__ void product(const float *left, const float *right, float *out, int n) {
    extern __shared__ float pool[];
    float *left_tile = pool, *right_tile = pool + TILE * TILE;
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;
    for (int base = 0; base < n; base += TILE) {
        left_tile[y * TILE + x] = left[row * n + base + x];
        right_tile[y * TILE + x] = right[(base + y) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++) {
            sum += left_tile[y * TILE + k] * right_tile[k * TILE + x];
        }
        __syncthreads();
    }
    out[row * n + col] = sum;
}

struct Charge {
    float2 at;
    float size;
};

__device__ float gap(float a, float b) { return b - a; }

// A charge is no distance from itself.
__device__ float force(const Charge &own, const Charge &other) {
    float distance = gap(own.at.x, other.at.x);
    float push = distance / fabsf(distance);
    return push * other.size;
}

__global__ void repel(const Charge *charges, float *forces) {
    Charge mine = charges[threadIdx.x];
    float history[20], total = 0;
    for (int i = 0; i < 20; i++) history[i] = 100 * threadIdx.x + i;
    for (int i = 0; i < 4; i++) {
        float other = force(mine, charges[3 - i]);
        total += other;
        __syncthreads();
    }
    forces[threadIdx.x] = total + history[19];
}

__global__ void gather(const int *image, int *result) {
    int total = image[threadIdx.x];
    for (int i = 8; i < 24; i++) total += image[20 + i % 3];
    result[threadIdx.x] = total;
}

int main() {
    int *image, *result;
    float *left, *right, *out;
    Charge *charges;
    cudaMallocManaged(&image, WIDTH * HEIGHT * sizeof(int));
    cudaMallocManaged(&result, WIDTH * HEIGHT * sizeof(int));
    cudaMallocManaged(&left, 64 * sizeof(float));
    cudaMallocManaged(&right, 64 * sizeof(float));
    cudaMallocManaged(&out, 64 * sizeof(float));
    cudaMallocManaged(&charges, 4 * sizeof(Charge));
    for (int i = 0; i < WIDTH * HEIGHT; i++) image[i] = i % WIDTH < 4 ? 9 : 0;
    for (int i = 0; i < 64; i++) left[i] = i % 5, right[i] = i % 7 - 3;
    for (int i = 0; i < 4; i++) charges[i] = {{1.5f * i, -1}, 2.0f + i};
    smear<<<dim3(2, 2), dim3(5, 3)>>>(image, result, WIDTH, HEIGHT);
    product<<<dim3(2, 2), dim3(TILE, TILE), 2 * TILE * TILE * sizeof(float)>>>(left, right, out, 8);
    repel<<<1, 4>>>(charges, right);
    gather<<<1, 4>>>(image, result);
    cudaDeviceSynchronize();
    printf("%d %g\n", result[9], out[63]);
}
