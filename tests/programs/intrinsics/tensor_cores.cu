// Every shape and type of the tensor cores, on random and awkward values. Each line is a digest of
// the registers that came out, so it holds both the layouts and the rounding to the GPU's.
#include <cstdio>
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;

// Each trial has three matrices, each with room for any shape at a stride of 32.
enum { TRIALS = 12, STRIDE = 32, MATRIX_WORDS = 2048, RESULT_WORDS = 2048 };
struct Trial {
    unsigned a[MATRIX_WORDS], b[MATRIX_WORDS], c[MATRIX_WORDS], d[RESULT_WORDS];
};

template <int m, int n, int k, class T, class Stored, class Sum, class LayoutA, class LayoutB>
__global__ void product(Trial *trials) {
    Trial *t = trials + blockIdx.x;
    fragment<matrix_a, m, n, k, T, LayoutA> a;
    fragment<matrix_b, m, n, k, T, LayoutB> b;
    fragment<accumulator, m, n, k, Sum> c;
    load_matrix_sync(a, (Stored *)t->a, STRIDE);
    load_matrix_sync(b, (Stored *)t->b, STRIDE);
    load_matrix_sync(c, (Sum *)t->c, STRIDE, blockIdx.x % 2 ? mem_row_major : mem_col_major);
    mma_sync(c, a, b, c);
    store_matrix_sync((Sum *)t->d, c, STRIDE, blockIdx.x % 3 ? mem_row_major : mem_col_major);
    unsigned *mine = t->d + 1024 + 32 * threadIdx.x;
    for (int i = 0; i < a.num_elements; i++) ((Stored *)mine)[i] = a.x[i];
    for (int i = 0; i < b.num_elements; i++) ((Stored *)(mine + 8))[i] = b.x[i];
    for (int i = 0; i < c.num_elements; i++) ((Sum *)(mine + 16))[i] = c.x[i];
}

// clang-format off
#define R1(n) "{%" #n "}"
#define R2(n, o) "{%" #n ", %" #o "}"
#define R4(n, o, p, q) "{%" #n ", %" #o ", %" #p ", %" #q "}"
#define A1 R1(4)
#define A2 R2(4, 5)
#define A4 R4(4, 5, 6, 7)
#define B1 R1(8)
#define B2 R2(8, 9)
#define C2 R2(0, 1)
#define C4 R4(0, 1, 2, 3)
#define MMA_OF(T, letter, name, text, A, B, C) \
    __global__ void name(Trial *trials) { \
        Trial *t = trials + blockIdx.x; \
        T *a = (T *)t->a + 4 * threadIdx.x, *b = (T *)t->b + 4 * threadIdx.x; \
        T *c = (T *)t->c + 4 * threadIdx.x, *d = (T *)t->d + 4 * threadIdx.x; \
        asm("mma.sync.aligned." text " " C ", " A ", " B ", " C ";" \
            : "+" letter(c[0]), "+" letter(c[1]), "+" letter(c[2]), "+" letter(c[3]) \
            : letter(a[0]), letter(a[1]), letter(a[2]), letter(a[3]), letter(b[0]), letter(b[1])); \
        for (int i = 0; i < 4; i++) d[i] = c[i]; \
    }
#define MMA(...) MMA_OF(unsigned, "r", __VA_ARGS__)
MMA(f16_k16,     "m16n8k16.row.col.f32.f16.f16.f32",           A4, B2, C4)
MMA(f16_k8,      "m16n8k8.row.col.f32.f16.f16.f32",            A2, B1, C4)
MMA(f16_sum_k16, "m16n8k16.row.col.f16.f16.f16.f16",           A4, B2, C2)
MMA(f16_sum_k8,  "m16n8k8.row.col.f16.f16.f16.f16",            A2, B1, C2)
MMA(bf16_k16,    "m16n8k16.row.col.f32.bf16.bf16.f32",         A4, B2, C4)
MMA(bf16_k8,     "m16n8k8.row.col.f32.bf16.bf16.f32",          A2, B1, C4)
MMA(tf32_k8,     "m16n8k8.row.col.f32.tf32.tf32.f32",          A4, B2, C4)
MMA(tf32_k4,     "m16n8k4.row.col.f32.tf32.tf32.f32",          A2, B1, C4)
MMA(e4m3_k32,    "m16n8k32.row.col.f32.e4m3.e4m3.f32",         A4, B2, C4)
MMA(e5m2_k32,    "m16n8k32.row.col.f32.e5m2.e5m2.f32",         A4, B2, C4)
MMA(fp8_mixed,   "m16n8k32.row.col.f32.e4m3.e5m2.f32",         A4, B2, C4)
MMA(fp8_k16,     "m16n8k16.row.col.f32.e4m3.e4m3.f32",         A2, B1, C4)
MMA(fp8_half,    "m16n8k32.row.col.f16.e4m3.e4m3.f16",         A4, B2, C2)
MMA(s8_m8,       "m8n8k16.row.col.s32.s8.u8.s32",              A1, B1, C2)
MMA(s8_k16,      "m16n8k16.row.col.s32.u8.s8.s32",             A2, B1, C4)
MMA(s8_k32,      "m16n8k32.row.col.satfinite.s32.s8.s8.s32",   A4, B2, C4)
MMA(s4_k32,      "m16n8k32.row.col.s32.s4.u4.s32",             A2, B1, C4)
MMA(s4_k64,      "m16n8k64.row.col.s32.s4.s4.s32",             A4, B2, C4)
MMA_OF(double, "d", f64_m8,  "m8n8k4.row.col.f64.f64.f64.f64",  A1, B1, C2)
MMA_OF(double, "d", f64_k8,  "m16n8k8.row.col.f64.f64.f64.f64", A4, B2, C4)

#define ROWS(name, load, store, registers) \
    __global__ void name(Trial *trials) { \
        __shared__ __align__(16) unsigned from[256], to[256]; \
        Trial *t = trials + blockIdx.x; \
        for (int i = threadIdx.x; i < 256; i += 32) from[i] = t->a[i], to[i] = 0; \
        __syncwarp(); \
        unsigned r[4] = {}, row = threadIdx.x * 7 % 64 * 4; \
        asm volatile("ldmatrix.sync.aligned.m8n8." load ".shared.b16 " registers ", [%4];" \
                     : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3]) \
                     : "r"((unsigned)__cvta_generic_to_shared(from + row)) : "memory"); \
        asm volatile("stmatrix.sync.aligned.m8n8." store ".shared.b16 [%4], " registers ";" \
                     :: "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]), \
                        "r"((unsigned)__cvta_generic_to_shared(to + threadIdx.x * 8)) : "memory"); \
        asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(t->d[512 + threadIdx.x]) : "r"(r[0])); \
        __syncwarp(); \
        for (int i = 0; i < 4; i++) t->d[256 + 4 * threadIdx.x + i] = r[i]; \
        for (int i = threadIdx.x; i < 256; i += 32) t->d[i] = to[i]; \
    }
ROWS(rows_x1, "x1.trans", "x1", R1(0))
ROWS(rows_x2, "x2", "x2.trans", C2)
ROWS(rows_x4, "x4", "x4", C4)
ROWS(rows_x4_transposed, "x4.trans", "x4", C4)
// clang-format on

// The widths of a type's fields. An integer has no exponent.
struct Format {
    int exponent, fraction;
};
const Format F16{5, 10}, BF16{8, 7}, F32{8, 23}, F64{11, 52}, E4M3{4, 3}, E5M2{5, 2}, BITS{0, 31};

unsigned long long next_random() {
    static unsigned long long state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 29;
}

// By trial: near 1, within a few powers of two, anything finite, subnormal, or mostly special.
unsigned long long random_number(Format format, int trial) {
    unsigned long long top = (1 << format.exponent) - 1, pick = next_random() >> 40;
    unsigned long long exponents[] = {top / 2 - 1 + pick % 3, top / 2 - 6 + pick % 13, pick % (top + !top),
                                      pick % 3, pick % 64 == 0 ? top : pick % 4 ? 0 : top - 1};
    unsigned long long fraction = next_random() & ((1ull << format.fraction) - 1);
    if (trial % 5 == 4 && pick / 64 % 4) fraction = 0;
    if (!format.exponent && trial % 5 == 3) fraction |= 0x7fff0000;
    // A GPU's NaNs in doubles keep a payload, which is nobody's business.
    unsigned long long exponent = format.fraction == 52 ? exponents[trial % 2] : exponents[trial % 5];
    return ((next_random() & 1) << format.exponent | (exponent & top)) << format.fraction | fraction;
}

void fill(unsigned *words, Format format, int trial) {
    int bytes = (1 + format.exponent + format.fraction) / 8;
    for (int at = 0; at < 1024 * (bytes < 4 ? bytes : 4); at += bytes) {
        unsigned long long number = random_number(format, trial);
        memcpy((char *)words + at, &number, bytes);
    }
}

void run(const char *name, void (*kernel)(Trial *), Format factors, Format sums) {
    static Trial host[TRIALS], *device;
    if (!device) cudaMalloc(&device, sizeof host);
    memset(host, 0, sizeof host);
    for (int i = 0; i < TRIALS; i++) {
        fill(host[i].a, factors, i);
        fill(host[i].b, factors, i < 5 ? i : i / 2);
        fill(host[i].c, sums, i);
    }
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    kernel<<<TRIALS, 32>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    unsigned long long digest = 0;
    for (const Trial &trial : host)
        for (int i = 0; i < RESULT_WORDS; i += 2)
            digest = (digest ^ digest >> 29 ^ *(unsigned long long *)&trial.d[i]) * 0x9e3779b97f4a7c15 + 1;
    printf("%016llx %s\n", digest, name);
}

#define RUN(factors, sums, ...) run(#__VA_ARGS__, __VA_ARGS__, factors, sums)
#define RUN_SHAPE(m, n, A, B)                                                                      \
    RUN(F16, F32, product<m, n, 16, half, half, float, A, B>);                                     \
    RUN(F16, F16, product<m, n, 16, half, half, half, B, A>);                                      \
    RUN(BF16, F32, product<m, n, 16, nv_bfloat16, nv_bfloat16, float, A, A>);                      \
    RUN(BITS, BITS, product<m, n, 16, signed char, signed char, int, B, B>)

int main() {
    RUN_SHAPE(16, 16, row_major, col_major);
    RUN_SHAPE(32, 8, col_major, row_major);
    RUN_SHAPE(8, 32, row_major, col_major);
    RUN(BITS, BITS, product<16, 16, 16, unsigned char, unsigned char, int, row_major, col_major>);
    RUN(F32, F32, product<16, 16, 8, precision::tf32, float, float, row_major, row_major>);
    RUN(F64, F64, product<8, 8, 4, double, double, double, col_major, col_major>);
    RUN(F16, F32, f16_k16), RUN(F16, F32, f16_k8);
    RUN(F16, F16, f16_sum_k16), RUN(F16, F16, f16_sum_k8);
    RUN(BF16, F32, bf16_k16), RUN(BF16, F32, bf16_k8);
    RUN(F32, F32, tf32_k8), RUN(F32, F32, tf32_k4);
    RUN(E4M3, F32, e4m3_k32), RUN(E5M2, F32, e5m2_k32), RUN(E4M3, F32, fp8_mixed);
    RUN(E4M3, F32, fp8_k16), RUN(E4M3, F16, fp8_half);
    RUN(BITS, BITS, s8_m8), RUN(BITS, BITS, s8_k16), RUN(BITS, BITS, s8_k32);
    RUN(BITS, BITS, s4_k32), RUN(BITS, BITS, s4_k64);
    RUN(F64, F64, f64_m8), RUN(F64, F64, f64_k8);
    RUN(BITS, BITS, rows_x1), RUN(BITS, BITS, rows_x2), RUN(BITS, BITS, rows_x4);
    RUN(BITS, BITS, rows_x4_transposed);
}
