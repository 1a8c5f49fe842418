// What the machine cannot do is refused at its line, and only if a kernel can reach it.
__device__ int unused(long long x) { return (int)((_BitInt(96))x * x >> 70); }

__global__ void kernel(long long *x) {
    x[0] = (long long)((_BitInt(96))x[1] * x[2] >> 64); // refused: an integer of 96 bits
}

int main() { kernel<<<1, 1>>>(nullptr); }
