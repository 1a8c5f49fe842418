// For the programs of tests/system/big_runs.c, which compares their runs with each other.
#pragma once
#include <cstdio>
#include <cstring>

template <class T> T *make(size_t count) {
    T *cells;
    cudaMallocManaged(&cells, count * sizeof(T));
    unsigned char *bytes = (unsigned char *)cells;
    for (size_t i = 0; i < count * sizeof(T); i++) bytes[i] = (i + 1) * 2654435761u >> 24;
    return cells;
}

template <class T> void print_hash(const char *name, const T *cells, size_t count) {
    cudaDeviceSynchronize();
    unsigned long long hash = 0;
    for (size_t i = 0; i < count * sizeof(T); i++)
        hash = hash * 1099511628211 + ((const unsigned char *)cells)[i];
    printf("%s %016llx\n", name, hash);
}
