// Instructions that CUB uses.
#include <cstdio>

__global__ void use(unsigned far) {
    unsigned a, b, c, d, e;
    asm("bmsk.clamp.b32 %0, %1, %2;" : "=r"(a) : "r"(4), "r"(far));
    asm("bmsk.wrap.b32 %0, %1, %2;" : "=r"(b) : "r"(far), "r"(3));
    asm("vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;" : "=r"(c) : "r"(0x500), "r"(4), "r"(1));
    asm("vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;" : "=r"(d) : "r"(0x500), "r"(far), "r"(1));
    asm("vshl.u32.u32.u32.clamp.add %0, %1, %2, %3;" : "=r"(e) : "r"(5), "r"(4), "r"(2));
    if (threadIdx.x != 1) asm volatile("exit;");
    printf("%x %x %x %x %x\n", a, b, c, d, e); // output: fffffff0 700 51 1 52
}

int main() {
    use<<<1, 32>>>(40);
    cudaDeviceSynchronize();
}
