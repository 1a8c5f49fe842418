// Ten kernels that had no part in building the estimate, for measuring its error. Each line that
// this prints is a name and the microseconds between two events. docs/estimate.md has the result.
#include <cstdio>
#include <cstdlib>
#include <vector>

__host__ __device__ unsigned hash(unsigned x) {
    x = (x ^ x >> 16) * 0x45d9f3bu;
    x = (x ^ x >> 16) * 0x45d9f3bu;
    return x ^ x >> 16;
}

__device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void gravity(const float4 *bodies, float4 *pulls, int n) {
    __shared__ float4 tile[128];
    float4 own = bodies[thread()], pull = {0, 0, 0, 0};
    for (int first = 0; first < n; first += 128) {
        tile[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
        for (float4 other : tile) {
            float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
            float inverse = rsqrtf(x * x + y * y + z * z + 0.01f);
            float force = other.w * inverse * inverse * inverse;
            pull.x += x * force, pull.y += y * force, pull.z += z * force;
        }
        __syncthreads();
    }
    pulls[thread()] = pull;
}

__global__ void mandelbrot(int *rounds, int side, int most) {
    int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y, round = 0;
    float real = 3.0f * column / side - 2, imaginary = 3.0f * row / side - 1.5f, x = 0, y = 0;
    for (; round < most && x * x + y * y < 4; round++) {
        float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
    }
    rounds[row * side + column] = round;
}

__global__ void sparse_product(const int *starts, const int *columns, const float *values,
                               const float *x, float *y) {
    float sum = 0;
    for (int i = starts[thread()]; i < starts[thread() + 1]; i++) sum += values[i] * x[columns[i]];
    y[thread()] = sum;
}

__device__ float normal_share(float x) { return 0.5f + 0.5f * erff(x * 0.70710678f); }

__global__ void price_options(const float *spots, const float *years, float *prices) {
    float spot = 20 + 10 * spots[thread()], time = 0.5f + years[thread()];
    float spread = 0.3f * sqrtf(time), d = (logf(spot / 25) + 0.065f * time) / spread;
    prices[thread()] = spot * normal_share(d) - 25 * expf(-0.02f * time) * normal_share(d - spread);
}

__global__ void heat(const double *from, double *to, int side) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y, z = blockIdx.z;
    if (min(x, min(y, z)) == 0 || max(x, max(y, z)) == side - 1) return;
    int i = (z * side + y) * side + x, plane = side * side;
    to[i] = 0.4 * from[i] + 0.1 * (from[i - 1] + from[i + 1] + from[i - side] + from[i + side] +
                                   from[i - plane] + from[i + plane]);
}

__global__ void sort_tiles(const int *from, int *to) {
    __shared__ int keys[512];
    int t = threadIdx.x;
    keys[t] = from[thread()];
    for (int size = 2; size <= 512; size *= 2)
        for (int gap = size / 2; gap > 0; gap /= 2) {
            __syncthreads();
            int partner = t ^ gap;
            if (partner > t && (keys[t] > keys[partner]) == !(t & size)) {
                int key = keys[t];
                keys[t] = keys[partner];
                keys[partner] = key;
            }
        }
    __syncthreads();
    to[thread()] = keys[t];
}

__global__ void to_grey(const unsigned char *colours, unsigned char *grey) {
    const unsigned char *pixel = colours + 3 * thread();
    grey[thread()] = 0.21f * pixel[0] + 0.72f * pixel[1] + 0.07f * pixel[2];
}

__global__ void search(const int *sorted, int n, int *places) {
    int wanted = hash(thread()) % sorted[n - 1], low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    places[thread()] = low;
}

__global__ void cluster(const float2 *points, const float2 *centres, int count, float *sums) {
    float2 point = points[thread()];
    float best = 1e30f;
    int nearest = 0;
    for (int i = 0; i < count; i++) {
        float x = point.x - centres[i].x, y = point.y - centres[i].y;
        if (x * x + y * y < best) best = x * x + y * y, nearest = i;
    }
    atomicAdd(&sums[2 * nearest], point.x);
    atomicAdd(&sums[2 * nearest + 1], point.y);
}

__global__ void throw_darts(int *hits, int darts) {
    unsigned long long state = hash(thread());
    int inside = 0;
    for (int i = 0; i < darts; i++) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        float x = (state >> 40) / 16777216.0f, y = (state >> 16 & 0xffffff) / 16777216.0f;
        inside += x * x + y * y <= 1;
    }
    atomicAdd(hits, inside);
}

template <typename Cell, typename Make> Cell *on_device(int count, Make make) {
    std::vector<Cell> cells(count);
    for (int i = 0; i < count; i++) cells[i] = make(i);
    Cell *copy;
    cudaMalloc(&copy, count * sizeof(Cell));
    cudaMemcpy(copy, cells.data(), count * sizeof(Cell), cudaMemcpyHostToDevice);
    return copy;
}

// Times the second run, from an idle device.
template <typename Work> void report(const char *name, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    work();
    cudaDeviceSynchronize();
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    float milliseconds;
    if (cudaEventSynchronize(stop) || cudaGetLastError() ||
        cudaEventElapsedTime(&milliseconds, start, stop))
        exit(1);
    printf("%s\t%.1f\n", name, 1000 * milliseconds);
}

int main() {
    constexpr int N = 1 << 22, ROWS = N / 16, SIDE = 160;
    float *reals = on_device<float>(2 * N, [](int i) { return hash(i) % 1000 / 1000.0f; });
    double *field = on_device<double>(SIDE * SIDE * SIDE, [](int i) { return i % 7; });
    int *keys = on_device<int>(3 * N / 2, [](int i) { return hash(i) % ROWS; });
    int *sorted = on_device<int>(N, [](int i) { return 3 * i + 1; });
    int *starts = on_device<int>(ROWS + 1, [](int i) { return 16 * i + hash(i) % 12; });
    void *out = on_device<double>(N, [](int) { return 0; });
    float *out_reals = static_cast<float *>(out);
    int *out_ints = static_cast<int *>(out);

    report("cluster",
           [&] { cluster<<<2048, 256>>>((float2 *)reals, (float2 *)(reals + N), 64, out_reals); });
    report("gravity", [&] { gravity<<<64, 128>>>((float4 *)reals, (float4 *)out, 8192); });
    report("mandelbrot", [&] { mandelbrot<<<dim3(64, 64), dim3(16, 16)>>>(out_ints, 1024, 256); });
    report("sparse_product",
           [&] { sparse_product<<<ROWS / 128, 128>>>(starts, keys, reals, reals + N, out_reals); });
    report("price_options", [&] { price_options<<<N / 256, 256>>>(reals, reals + N, out_reals); });
    report("heat", [&] {
        heat<<<dim3(SIDE / 32, SIDE / 4, SIDE), dim3(32, 4)>>>(field, (double *)out, SIDE);
    });
    report("sort_tiles", [&] { sort_tiles<<<2048, 512>>>(keys, out_ints); });
    report("to_grey",
           [&] { to_grey<<<2 * N / 512, 512>>>((unsigned char *)keys, (unsigned char *)out); });
    report("search", [&] { search<<<4096, 256>>>(sorted, N, out_ints); });
    report("throw_darts", [&] { throw_darts<<<1024, 256>>>(out_ints, 256); });
}
