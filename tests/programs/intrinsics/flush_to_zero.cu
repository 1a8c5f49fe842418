// Under -ftz=true, arithmetic on floats takes a subnormal for zero and never gives one. Copies and
// doubles are not touched. flush_to_zero.out is what an H100 printed.
// run: -ftz=true
#include <stdio.h>

__device__ void show(const char *name, float value) { printf("%s %08x\n", name, __float_as_uint(value)); }

__global__ void kernel(const float *in, const double *wide) {
    float tiny = in[0], least = in[1], big = in[2], half = in[3];
    show("copy", tiny);
    show("add", tiny + least);
    show("subtract", least * 1.5f - least);
    show("multiply in", -tiny * big);
    show("multiply out", least * half);
    show("divide in", tiny / least);
    show("divide out", least / big);
    show("fma", fmaf(tiny, big, least));
    show("sqrt", sqrtf(tiny));
    show("max", fmaxf(tiny, 0.0f));
    show("ceil", ceilf(tiny));
    show("narrow", (float)wide[0]);
    show("normal", big * half + half);
    printf("compare %d %d\n", tiny > 0, tiny == 0);
    printf("widen %g, double %g\n", (double)tiny, wide[1] * 2);
}

int main() {
    float values[] = {1e-40f, 0x1p-126f, 1e30f, 0.5f}, *in;
    double wide_values[] = {1e-40, 1e-310}, *wide;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&wide, sizeof wide_values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemcpy(wide, wide_values, sizeof wide_values, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, wide);
    cudaDeviceSynchronize();
}
