__device__ int missing(int x);

__global__ void kernel(int *x) {
    x[0] = missing(x[1]); // refused: calling 'missing' in a kernel
}

int main() { kernel<<<1, 1>>>(nullptr); }
