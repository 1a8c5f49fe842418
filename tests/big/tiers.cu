// Each kind of value, address and branch that generated code treats in a way of its own.
#include "common.h"

struct Pixel {
    unsigned char r, g, b;
};
struct Weights {
    float taps[5];
};

// Bytes, a stride of three, clamped indices, and groups of 16 lanes.
__global__ void blur(const Pixel *in, Pixel *out, short *edges, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int sum = 0;
    for (int dx = -1; dx <= 1; dx++) sum += in[y * width + min(max(x + dx, 0), width - 1)].g;
    out[y * width + x] = {in[y * width + x].b, (unsigned char)(sum / 3), (unsigned char)y};
    edges[x * height + y] = (short)(sum - 300);
}

// The input has NaNs of every kind, which only arithmetic may change.
__global__ void reals(float *cells, double *wide, Weights weights) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float x = cells[i], sum = 0, kept[5];
    double history[4] = {};
    for (int tap = 0; tap < 5; tap++) kept[tap] = sum += weights.taps[tap] * x;
    for (unsigned n = i; n > 1; n = n % 2 ? 3 * n + 1 : n / 2) history[n % 4] += 1.0 / n;
    wide[i] = history[i % 4] + sinf(i) + powf(i, 0.3f) + floorf(kept[i % 5] > 0 ? 2.5f : -2.5f);
    cells[i] = i % 3 ? x : i % 2 ? sum : expf(x);
}

// Barriers in a loop, dynamic shared memory, and a last warp that is not full.
__global__ void scan(unsigned *cells) {
    extern __shared__ unsigned tile[];
    int t = threadIdx.x;
    tile[t] = cells[blockIdx.x * blockDim.x + t];
    for (int offset = 1; offset < blockDim.x; offset *= 2) {
        __syncthreads();
        unsigned left = t >= offset ? tile[t - offset] : 0;
        if (__syncthreads_count(left & 1) % 2) left++;
        tile[t] += left;
    }
    cells[blockIdx.x * blockDim.x + t] = tile[t];
}

__device__ int depth(unsigned n) { return n ? 1 + depth(n / 3) : 0; }
__global__ void recurse(unsigned *cells) {
    cells[blockIdx.x * 32 + threadIdx.x] += depth(cells[4000]);
}

int main() {
    const int width = 75, height = 50, count = 4096;
    Pixel *in = make<Pixel>(count), *out = make<Pixel>(count);
    short *edges = make<short>(count);
    blur<<<dim3(5, 4), dim3(16, 16)>>>(in, out, edges, width, height);
    print_hash("blur", out, count);
    print_hash("edges", edges, count);

    float *floats = make<float>(count);
    double *doubles = make<double>(count);
    reals<<<count / 128, 128>>>(floats, doubles, {{0.5f, -1, 0, 3, 1e30f}});
    print_hash("floats", floats, count);
    print_hash("doubles", doubles, count);

    unsigned *words = make<unsigned>(count);
    scan<<<40, 100, 100 * sizeof(unsigned)>>>(words);
    recurse<<<100, 32>>>(words);
    print_hash("scan", words, count);
}
