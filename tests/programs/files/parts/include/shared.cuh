#pragma once

extern __device__ int counter;
__device__ int twice(int value);
__global__ void exported();
void launch_other();
extern "C" int from_c();

template <int N> __global__ void in_both() { printf("template %d\n", N); }
