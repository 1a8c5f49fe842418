// Virtual destructors run in a kernel, though nothing there can be deleted.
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
    free(buffer); // error: assert free or delete in a kernel is not supported
}

int main() {
    int *buffer;
    cudaMalloc(&buffer, sizeof(int));
    scopes<<<1, 1>>>(nullptr);
    cudaDeviceSynchronize();
    release<<<1, 1>>>(buffer);
    cudaDeviceSynchronize();
}
