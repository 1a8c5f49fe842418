// What the two drivers share: the arguments (KERNEL THREADS), the input, the clock and the report.
#ifndef BENCH_KERNELS_WORKLOAD_H
#define BENCH_KERNELS_WORKLOAD_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static inline float *make_input(size_t count) {
    float *values = (float *)malloc(count * sizeof(float));
    if (!values) abort();
    for (size_t i = 0; i < count; i++) values[i] = (float)((unsigned)i * 2654435761U >> 20) / 4096;
    return values;
}

static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static inline void report(const float *out, size_t count, double seconds) {
    unsigned checksum = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned bits;
        memcpy(&bits, &out[i], sizeof bits);
        checksum = checksum * 31 + bits;
    }
    printf("%08x %.6f\n", checksum, seconds);
}

#endif
