// Legal programs with wrong results, and right ones that look a little like them.
#include "cases.cuh"
#include <algorithm>
#include <vector>

template <class T> T *upload(size_t count, T value) {
    T *cells;
    cudaMalloc(&cells, count * sizeof(T));
    cudaMemcpy(cells, std::vector<T>(count, value).data(), count * sizeof(T), cudaMemcpyDefault);
    return cells;
}

template <class T> T fetch(const T *cell) {
    T value;
    cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

__global__ void add(const int *a, const int *b, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = a[i] + b[i];
}

CASE(never_fetched, "cudaMemcpyDeviceToHost") {
    int *a = upload(8, 1), host = 0;
    add<<<1, 8>>>(a, a, a, 8);
    return (CURED ? fetch(a) : host) == 2;
}

CASE(wrong_input, "check which buffers the launch passes") {
    int *a = upload(8, 1);
    int *b = upload(8, 2), *out = zeros(8);
    add<<<1, 8>>>(a, CURED ? b : a, out, 8);
    return waited() && *out == 3;
}

CASE(too_few_blocks, "(n + threads - 1) / threads") {
    int *a = upload(40, 1), *out = zeros(40);
    add<<<(CURED ? 40 + 31 : 40) / 32, 32>>>(a, a, out, 40);
    return waited() && out[39] == 2;
}

__global__ void sum_from(const int *in, int *sum) {
    int i = CURED ? blockIdx.x * blockDim.x + threadIdx.x : blockIdx.x + blockDim.x + threadIdx.x;
    atomicAdd(sum, in[i]);
}
CASE(late_start, "the first thread's index should be 0") {
    sum_from<<<2, 8>>>(upload(CURED ? 16 : 17, 1), zeros(1));
    return waited();
}

CASE(fetched_in_elements, "the size is in bytes") {
    int *a = upload(16, 1), host[16] = {};
    add<<<1, 16>>>(a, a, a, 16);
    cudaMemcpy(host, a, CURED ? sizeof host : 16, cudaMemcpyDeviceToHost);
    return host[15] == 2;
}

CASE(fetched_size_of_pointer, "the size is in bytes") {
    int *a = upload(16, 1), *host = new int[16]();
    add<<<1, 16>>>(a, a, a, 16);
    cudaMemcpy(host, a, CURED ? 16 * sizeof *host : sizeof(int *), cudaMemcpyDeviceToHost);
    return host[15] == 2;
}

__global__ void tree(int *sum, int width, int n) {
    __shared__ int cells[16];
    int t = threadIdx.x;
    cells[t] = t < n;
    for (int half = width / 2; half; half /= 2) {
        __syncthreads();
        if (t < half) cells[t] += cells[t + half];
    }
    if (t == 0) *sum = cells[0];
}
CASE(odd_tree, "pad it to one with zeros") {
    int *sum = zeros(1), width = CURED ? 16 : 12;
    tree<<<1, width>>>(sum, width, 12);
    return waited() && *sum == 12;
}

__global__ void lower_part(int *low, int *high) {
    if (CURED ? threadIdx.x < 8 : threadIdx.x <= 8) low[threadIdx.x] = 1;
}
CASE(overlap, "the part's own length") {
    int *both = zeros(16);
    lower_part<<<1, 16>>>(both, both + 8);
    return waited() && both[8] == 0;
}

CASE(fill_with_one, "fill an array on the host and copy it") {
    int *a = CURED ? upload(4, 1) : zeros(4), *out = zeros(4);
    if (!CURED) cudaMemset(a, 1, 4 * sizeof(int));
    add<<<1, 4>>>(a, a, out, 4);
    return waited() && *out == 2;
}

enum Formula { MEAN, DISTANCE, SOFTMAX, ENTROPY, ANGLE, PRODUCT };
__global__ void evaluate(Formula formula, float x, double *wide, float *out) {
    if (formula == MEAN) *out = CURED && x == 0 ? 0 : x / x;
    if (formula == DISTANCE) *out = x * rsqrtf(CURED ? x * x + 1e-9f : x * x);
    if (formula == SOFTMAX) *out = expf(CURED ? x - x : x) / expf(CURED ? x - x : x);
    if (formula == ENTROPY) *out = x * logf(CURED ? fmaxf(x, 1e-30f) : x);
    if (formula == ANGLE) *out = acosf(CURED ? fminf(x, 1) : x);
    if (formula == PRODUCT && CURED) *wide = (double)x * x;
    if (formula == PRODUCT && !CURED) *out = x * x;
}
static bool is_finite(Formula formula, float x) {
    float *out = zeros<float>(1);
    evaluate<<<1, 1>>>(formula, x, zeros<double>(1), out);
    return waited() && std::isfinite(*out);
}
CASE(zero_divisor, "test the divisor for 0") { return is_finite(MEAN, 0); }
CASE(zero_distance, "add a small number") { return is_finite(DISTANCE, 0); }
CASE(large_exponent, "subtract the largest argument") { return is_finite(SOFTMAX, 100); }
CASE(log_of_zero, "fmaxf(x, 1e-30f)") { return is_finite(ENTROPY, 0); }
CASE(out_of_range, "within the function's range") { return is_finite(ANGLE, 1.0000001f); }
CASE(overflow, "use double") { return is_finite(PRODUCT, 1e30f); }

__global__ void long_sum(double *out, int terms) {
    std::conditional_t<CURED, double, float> sum = 0;
    for (int i = 0; i < terms; i++) sum += 0.7f;
    *out = sum;
}
CASE(lost_digits, "keep the sum in a double") {
    double *out = zeros<double>(1);
    long_sum<<<1, 1>>>(out, 30000);
    return waited() && fabs(*out - 21000) < 0.01;
}

using Total = std::conditional_t<CURED, unsigned, float>;
__global__ void whole_numbers(Total *total) { atomicAdd(total, (Total)(1000001 + threadIdx.x)); }
CASE(order_of_atomics, "in an integer") {
    Total *total = zeros<Total>(1);
    whole_numbers<<<1, 128>>>(total);
    return waited() && *total == 128 * 1000001.0 + 127 * 64;
}

__global__ void cube(int *out, float x) { *out = CURED ? lrintf(powf(x, 3)) : (int)powf(x, 3); }
CASE(cut_power, "round with lrintf") {
    int *out = zeros(1);
    cube<<<1, 1>>>(out, 5);
    return waited() && *out == 125;
}

CASE(leak, "call cudaFree before the next round") {
    for (int round = 0; round < 8; round++) {
        int *a = zeros(4);
        add<<<1, 4>>>(a, a, a, 4);
        if (CURED) cudaFree(a);
    }
    return waited();
}

PROGRAM(many) {
    run_cut_power(), run_zero_divisor(), run_overlap(), run_odd_tree(), run_leak();
    return true;
}

// Each cell is read twice, and the last sums are written for nobody.
__global__ void unrolled_tree(int *sum) {
    __shared__ int cells[48];
    int t = threadIdx.x;
    cells[t] = cells[t + 16] = 1;
    for (int half = 8; half; half /= 2) {
        __syncthreads();
        int next = cells[t] + cells[t + half];
        __syncthreads();
        cells[t] = next;
    }
    if (t == 0) *sum = cells[0];
}
__global__ void look_up(const int *table, int *out) { out[threadIdx.x] = table[threadIdx.x % 3]; }
__global__ void masked(float *out, float x) {
    float ratio = 1 / x;
    out[0] = x == 0 ? 0 : ratio;
}
__global__ void relax(float *distances) { distances[1] = distances[0] + 1; }

__global__ void clear(int *cells) { cells[threadIdx.x] = 0; }

PROGRAM(idioms) {
    float *distances = zeros<float>(2);
    distances[0] = INFINITY;
    unrolled_tree<<<1, 16>>>(zeros(1));
    look_up<<<1, 32>>>(upload(256, 1), zeros(32));
    masked<<<1, 1>>>(zeros<float>(1), 0);
    relax<<<1, 1>>>(distances);
    long_sum<<<1, 1>>>(zeros<double>(1), 1000);

    int *a = upload(8, 1), *out = upload(8, 0);
    clear<<<1, 8>>>(out);
    add<<<1, 8>>>(a, a, out, 8); // to warm up
    cudaMemset(out, 0xff, 8 * sizeof(int));
    add<<<1, 8>>>(a, a, out, 8);

    std::vector<int *> kept;
    for (int round = 0; round < 8; round++) {
        kept.push_back(zeros(8));
        add<<<1, 8>>>(a, a, kept.back(), 8);
    }
    for (int *each : kept) add<<<1, 8>>>(each, each, each, 8);
    return fetch(out) == 2 && waited();
}
