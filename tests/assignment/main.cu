// usage: smooth [RESULT] < NUMBERS
#include "smooth.h"

#include <cstdio>
#include <ctime>

int main(int argc, char **argv) {
    int n;
    float *values;
    if (scanf("%d", &n) != 1) return 1;
    cudaMallocManaged(&values, 2 * n * sizeof(float));
    for (int i = 0; i < n; i++)
        if (scanf("%f", &values[i]) != 1) return 1;
    clock_t start = clock();
    smooth(values, values + n, n);
    cudaDeviceSynchronize();
    printf("Time: %ld ticks\n", (long)(clock() - start));
    fprintf(stderr, "smoothed %d values\n", n);
    FILE *result = argc > 1 ? fopen(argv[1], "w") : stdout;
    for (int i = 0; i < n; i++) fprintf(result, "out[%d] = %f\n", i, values[n + i]);
    cudaFree(values);
}
