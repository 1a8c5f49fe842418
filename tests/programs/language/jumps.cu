// Control flow that is hard to lay out: loops with two ways in, and exits from several at once.
// schedules: all
#include <stdio.h>

__device__ int two_ways_in(int n) {
    int total = 0, i = 0;
    if (n % 2) goto second;
first:
    total = total * 3 + i;
second:
    total += n;
    if (++i < n) goto first;
    return total;
}

__device__ int unrolled_by_switch(int n) {
    int total = 0, rounds = (n + 3) / 4;
    switch (n % 4) {
    case 0:
        do {
            total += 1;
        case 3: total += 10;
        case 2: total += 100;
        case 1: total += 1000;
        } while (--rounds > 0);
    }
    return total;
}

__device__ int search(int wanted) {
    int i, j;
    for (i = 0; i < 6; i++)
        for (j = 0; j < 6; j++) {
            if (j > i) break;
            if (i * j == wanted) goto found;
            if (i + j == wanted + 4) return -i;
        }
    return 99;
found:
    return i * 10 + j;
}

__global__ void jumps(int *out) {
    int t = threadIdx.x, a = 1, b = t;
    out[t * 4] = two_ways_in(t);
    out[t * 4 + 1] = unrolled_by_switch(t + 1);
    out[t * 4 + 2] = search(t);
    for (int i = 0; i < t; i++) {
        int old = a++;
        a = b + a;
        b = old;
    }
    out[t * 4 + 3] = __shfl_xor_sync(0xff, a * 100 + b, 1);
}

int main() {
    int *out;
    cudaMallocManaged(&out, 32 * sizeof *out);
    jumps<<<1, 8>>>(out);
    cudaDeviceSynchronize();
    for (int i = 0; i < 32; i++) printf("%d%c", out[i], i % 4 == 3 ? '\n' : ' ');
}
