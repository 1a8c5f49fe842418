// Three things that NVIDIA's samples do: alignas after __shared__, new[] of a count that is not a
// constant, and a sum of byte differences in PTX.
#include <cstdio>

__global__ void idioms(int count) {
    __shared__ alignas(alignof(float4)) unsigned words[4];
    unsigned *copy = new unsigned[count];
    words[0] = 0x00ff1020, words[1] = 0xff002010;
    for (int i = 0; i < count; i++) copy[i] = words[i];
    unsigned sum;
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;"
        : "=r"(sum)
        : "r"(copy[0]), "r"(copy[1]), "r"(1000));
    delete[] copy;
    printf("%u\n", sum);
}

int main() {
    idioms<<<1, 1>>>(2);
    cudaDeviceSynchronize();
}
