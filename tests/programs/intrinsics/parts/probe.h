// Evaluates a list of expressions on every pair of some awkward values, and prints a digest of each
// expression's results. The .out files are what a GPU printed: see docs/supported.md.
// With -DEVERY_VALUE the results themselves are printed, for finding where two machines differ.
//
// A program defines CASES(EXACT, CLOSE), a list of EXACT(expression) and CLOSE(expression), and
// then includes this file. Of a CLOSE result only the first digits count, for a GPU's last bits are
// its own.
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>

enum { VALUES = 24, THREADS = VALUES * VALUES };

// They come from memory, so that the compiler cannot work out the results.
struct Inputs {
    int ints[VALUES];
    long long longs[VALUES];
    float floats[VALUES];
    double doubles[VALUES];
};

// clang-format off
static const Inputs inputs = {
    {0, 1, -1, 2, 5, 8, 16, 31, 32, 33, 63, 64, 255, 256, -7, -33, INT_MAX, INT_MIN, 0x7f80ff01,
     0x12345678, (int)0x80007fff, (int)0xdeadbeef, 0x00ffffff, 16777217},
    {0, 1, -1, 2, 5, 31, 32, 63, 64, 65, -7, 256, INT_MAX, INT_MIN, 1ll << 32, (1ll << 32) + 3,
     LLONG_MAX, LLONG_MIN, (1ll << 53) + 1, -(1ll << 53) - 3, 0x123456789abcdef, -0x0fedcba987654321,
     16777217, 0x7fffffbfffffffff},
    {0.0f, -0.0f, 1, -1, 0.5f, -0.5f, 1.5f, 2.5f, -2.5f, 0.1f, 0.9f, 3, -7.3f, 100.7f, 65520, 1e-5f,
     1e-40f, 2147483648.0f, -3e9f, 1e19f, FLT_MAX, INFINITY, -INFINITY, NAN},
    {0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, 0.9, 3, -7.3, 100.7, 4294967295.5, 1e-5,
     1e-310, 2147483647.5, -3e9, 1e19, DBL_MAX, INFINITY, -INFINITY, NAN},
};
// clang-format on

struct Result {
    unsigned long long bits;
    long long is_real;
};

template <class T> __device__ Result result(T value) { return {(unsigned long long)value, false}; }
__device__ Result result(double value) {
    return {(unsigned long long)__double_as_longlong(value), true};
}
__device__ Result result(float value) { return result((double)value); }

__global__ void evaluate(const Inputs *in, Result *out, unsigned long long *cells) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x;
    int first = t % VALUES, second = t / VALUES, third = (first * 7 + second * 5) % VALUES;
    int i = in->ints[first], j = in->ints[second], k = in->ints[third];
    unsigned u = i, v = j, w = k;
    long long l = in->longs[first], m = in->longs[second];
    unsigned long long p = l, q = m;
    float x = in->floats[first], y = in->floats[second], z = in->floats[third];
    double d = in->doubles[first], e = in->doubles[second], f = in->doubles[third];
    int uniform = in->ints[blockIdx.x]; // the same in all of a warp
    void *cell = &cells[2 * t];         // 16 bytes of this thread's own
    out += t;
#define EVALUATE(...) *out = result(__VA_ARGS__), out += THREADS;
    CASES(EVALUATE, EVALUATE)
}

static void report(const char *expression, const Result *results, int digits) {
    unsigned digest = 0;
    for (int t = 0; t < THREADS; t++) {
        unsigned long long bits = results[t].bits;
        double real;
        memcpy(&real, &bits, sizeof real);
#ifdef EVERY_VALUE
        printf("%s | %d %d | ", expression, t % VALUES, t / VALUES);
        results[t].is_real ? printf("%.*g\n", digits, real) : printf("%llx\n", bits);
#endif
        if (results[t].is_real && std::isnan(real)) {
            bits = 1;
        } else if (results[t].is_real && digits < 17) {
            char text[32];
            snprintf(text, sizeof text, "%.*g", digits, real);
            real = atof(text);
            memcpy(&bits, &real, sizeof real);
        }
        digest = (unsigned)(((digest ^ bits ^ bits >> 29) + 1) * 0x9e3779b97f4a7c15 >> 32);
    }
    printf("%08x %s\n", digest, expression);
}

#define COUNT(...) +1
static Result results[0 CASES(COUNT, COUNT)][THREADS];

int main() {
    Inputs *in;
    Result *out;
    unsigned long long *cells;
    cudaMalloc(&in, sizeof inputs);
    cudaMalloc(&out, sizeof results);
    cudaMalloc(&cells, THREADS * 16);
    cudaMemcpy(in, &inputs, sizeof inputs, cudaMemcpyHostToDevice);
    evaluate<<<THREADS / 32, 32>>>(in, out, cells);
    if (cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
    int next = 0;
#define REPORT_EXACT(...) report(#__VA_ARGS__, results[next++], 17);
#define REPORT_CLOSE(...) report(#__VA_ARGS__, results[next++], 3);
    CASES(REPORT_EXACT, REPORT_CLOSE)
}
