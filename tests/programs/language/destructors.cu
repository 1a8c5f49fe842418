// Virtual destructors run in a kernel, which cannot free what the host allocated.
// output: square 1
// output: shape
// output: shape
#include <stdio.h>

struct Shape {
    __device__ virtual ~Shape() { printf("shape\n"); }
};

struct Square : Shape {
    int side = 1;
    __device__ ~Square() override { printf("square %d\n", side); }
};

__global__ void scopes(Shape *nothing) {
    Shape shape;
    Square square;
    delete nothing;
}

__global__ void release(int *buffer) {
    free(buffer); // error: out-of-bounds did not come from malloc
}

int main() {
    int *buffer;
    cudaMalloc(&buffer, sizeof(int));
    scopes<<<1, 1>>>(nullptr);
    cudaDeviceSynchronize();
    release<<<1, 1>>>(buffer);
    cudaDeviceSynchronize();
}
