// Times one kernel, from its launch to its end.
#include "kernels.h"
#include "workload.h"

#define ENTRY(name) {#name, name}

int main(int argc, char **argv) {
    const struct {
        const char *name;
        void (*kernel)(float *, const float *, int);
    } kernels[] = {ENTRY(blend),  ENTRY(reduce), ENTRY(sort), ENTRY(transpose),
                   ENTRY(bodies), ENTRY(escape), ENTRY(count)};
    if (argc != 3) return 2;
    int n = atoi(argv[2]);
    size_t bytes = n * sizeof(float);
    float *values = make_input(n), *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, values, bytes, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, bytes);
    cudaDeviceSynchronize();

    double start = now();
    for (auto entry : kernels)
        if (!strcmp(entry.name, argv[1])) entry.kernel<<<n / THREADS, THREADS>>>(out, in, n);
    cudaDeviceSynchronize();
    double seconds = now() - start;

    cudaMemcpy(values, out, bytes, cudaMemcpyDeviceToHost);
    report(values, n, seconds);
}
