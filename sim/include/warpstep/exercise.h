// What the main() of an exercise is made of. `warpstep check` writes that main() around an answer.
//
// With a file as its argument, the program reads its sizes and inputs from it. With "-" and the
// sizes, it never holds the inputs: the checker puts them into device memory at the first launch of
// warpstep_marker, an empty kernel that takes the arrays, and looks at the outputs at the second.
#ifndef WARPSTEP_EXERCISE_H
#define WARPSTEP_EXERCISE_H

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct WarpstepCase {
    FILE *file;
    char **sizes;
    int parameter;
    void *arrays[12]; // by parameter
    long long lengths[12];
};

inline void warpstep_require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "%s\n", what);
    exit(2);
}

inline WarpstepCase warpstep_open(int argc, char **argv) {
    WarpstepCase test = {};
    if (argc > 2)
        test.sizes = argv + 2;
    else if (argc == 2)
        test.file = fopen(argv[1], "rb");
    warpstep_require(test.sizes || test.file, "cannot open the file of inputs");
    return test;
}

inline void *warpstep_read(WarpstepCase &test, size_t bytes) {
    void *data = malloc(bytes + 1);
    warpstep_require(data && fread(data, 1, bytes, test.file) == bytes, "the inputs are cut off");
    return data;
}

inline long long warpstep_number(WarpstepCase &test) {
    long long &number = test.lengths[test.parameter++];
    if (!test.file) return number = atoll(*test.sizes++);
    warpstep_require(fread(&number, sizeof number, 1, test.file) == 1, "the inputs are cut off");
    return number;
}

// A float travels as the bits of a double.
inline double warpstep_real(WarpstepCase &test) {
    long long bits = warpstep_number(test);
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

template <typename T> T *warpstep_array(WarpstepCase &test, bool is_filled) {
    void *&array = test.arrays[test.parameter];
    size_t bytes = warpstep_number(test) * sizeof(T);
    warpstep_require(cudaMalloc(&array, bytes) == cudaSuccess, "cannot allocate device memory");
    if (test.file && is_filled && bytes) {
        void *data = warpstep_read(test, bytes);
        cudaMemcpy(array, data, bytes, cudaMemcpyHostToDevice);
        free(data);
    }
    return (T *)array;
}

// Returns whether the checker is watching, and so expects a marker.
inline bool warpstep_wait(WarpstepCase &test) {
    bool has_failed = cudaDeviceSynchronize() != cudaSuccess;
    if (has_failed && !test.file) exit(2); // the checker has a finding that says more
    warpstep_require(!has_failed, "a kernel failed");
    return !test.file;
}

template <typename T> int warpstep_order(const void *a, const void *b) {
    return (*(const T *)a > *(const T *)b) - (*(const T *)a < *(const T *)b);
}

// On hardware, the simulator's outputs follow the inputs in the file. Before each stand the
// relative and the absolute part of its tolerance.
template <typename T> void warpstep_compare(WarpstepCase &test, int parameter, bool any_order) {
    double *tolerance = (double *)warpstep_read(test, 2 * sizeof(double));
    size_t count = test.lengths[parameter], bytes = count * sizeof(T);
    T *simulated = (T *)warpstep_read(test, bytes), *real = (T *)calloc(count + 1, sizeof(T));
    if (bytes) cudaMemcpy(real, test.arrays[parameter], bytes, cudaMemcpyDeviceToHost);
    if (any_order) qsort(real, count, sizeof(T), warpstep_order<T>);
    for (size_t i = 0; i < count; i++) {
        double wanted = simulated[i], found = real[i];
        double margin = tolerance[0] * (wanted < 0 ? -wanted : wanted) + tolerance[1];
        if (real[i] == simulated[i] || (found - wanted < margin && wanted - found < margin))
            continue;
        fprintf(stderr, "parameter %d, cell %zu: the GPU has %.9g and the simulator %.9g\n",
                parameter + 1, i, found, wanted);
        exit(1);
    }
    free(tolerance);
    free(simulated);
    free(real);
}

// A learner may keep a main() of their own in the answer, to try it with `warpstep run`.
#define main warpstep_unused_main

#endif
