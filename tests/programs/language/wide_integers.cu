// __int128 gives in a kernel what it gives in host code, for every pair of some awkward values.
// schedules: all
// output: 196 pairs, 0 differences
// output: 1001 2002
#include <stdio.h>

typedef unsigned __int128 Wide;
typedef __int128 Signed;

constexpr Wide ONE = 1;
constexpr int COUNT = 14, RESULTS = 30;
#define VALUES                                                                                     \
    {0, 1, 7, ~0ull, ONE << 64, (ONE << 64) + 5, ONE << 100, (ONE << 127) - 1, (ONE << 127) + 1,   \
     ~Wide(), -Wide(9), -(ONE << 64), Wide(0x123456789abcdef) * 0xfedcba987654321, 0x80000000u}

__constant__ Wide device_values[COUNT] = VALUES;
const Wide host_values[COUNT] = VALUES;

struct Tagged {
    char tag;
    Wide number;
};

struct Fields {
    Wide low : 100, high : 28;
};

__host__ __device__ Wide power(Wide base, int exponent) {
    return exponent ? base * power(base, exponent - 1) : 1;
}

__host__ __device__ int classify(Wide a) {
    switch (a) {
    case 0: return 1;
    case ONE << 64: return 2;
    default: return 3;
    }
}

__host__ __device__ void evaluate(Wide a, Wide b, Tagged tagged, Wide extra, Wide *out) {
    Signed x = a, y = b;
    int shift = (int)(b % 128), n = 0;
    Wide all[] = {a + b, a - b, a * b, -a, ~a, a & b, a | b, a ^ b, a << shift, a >> shift};
    for (Wide result : all) out[n++] = result;
    out[n++] = x >> shift;
    out[n++] = b ? a / b : 0;
    out[n++] = b ? a % b : 0;
    out[n++] = y ? x / y : 0;
    out[n++] = y ? x % y : 0;
    out[n++] = (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * (a > b) + 32 * (a >= b);
    out[n++] = (x < y) + 2 * (x <= y) + 4 * (x > y) + 8 * (x >= y) + 16 * !x;
    out[n++] = (signed char)a + (Signed)(short)b + (int)a;
    out[n++] = (Signed)(long long)a * (unsigned)b;
    out[n++] = (Wide)((double)a / 3);
    out[n++] = (Signed)((double)x / 3);
    out[n++] = (Wide)(float)(a / 4);
    out[n++] = (Signed)(float)(x / 4);
    out[n++] = a / 8 + a % 16;
    out[n++] = power(a, (int)(b % 4));
    out[n++] = classify(a);
    tagged.number += a;
    out[n++] = tagged.number + tagged.tag + extra;
    Fields fields = {};
    fields.low = a;
    fields.high = b;
    out[n++] = (Wide)fields.low + (Wide)fields.high;
    Wide sum = 0;
    for (Wide i = a; i != a + 3; i++) sum += i;
    out[n++] = sum;
    out[n++] = x < y ? x : y;
}

__global__ void pairs(Tagged tagged, Wide extra, Wide *out) {
    __shared__ Wide values[COUNT];
    values[threadIdx.x] = device_values[threadIdx.x];
    __syncthreads();
    evaluate(values[blockIdx.x], values[threadIdx.x], tagged, extra,
             out + (blockIdx.x * COUNT + threadIdx.x) * RESULTS);
}

__global__ void multiply_modulo(unsigned long long modulus) {
    unsigned long long a = modulus - 7, b = modulus - 143;
    printf("%llu %llu\n", (unsigned long long)((Wide)a * b % modulus),
           (unsigned long long)((Wide)a * b % modulus * 2));
}

int main() {
    Tagged tagged = {3, ONE << 90};
    Wide *out, expected[RESULTS];
    cudaMallocManaged(&out, COUNT * COUNT * sizeof expected);
    pairs<<<COUNT, COUNT>>>(tagged, ONE << 70, out);
    cudaDeviceSynchronize();
    int differences = 0;
    for (int pair = 0; pair < COUNT * COUNT; pair++) {
        evaluate(host_values[pair / COUNT], host_values[pair % COUNT], tagged, ONE << 70, expected);
        for (int i = 0; i < RESULTS; i++)
            if (out[pair * RESULTS + i] != expected[i] && !differences++)
                printf("pair %d, result %d\n", pair, i);
    }
    printf("%d pairs, %d differences\n", COUNT * COUNT, differences);
    multiply_modulo<<<1, 1>>>(0xffffffffffffffc5);
    cudaDeviceSynchronize();
}
