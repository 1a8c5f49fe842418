// A kernel that we could not run is in nobody's way until it is launched. Shared arrays that two
// kernels use apart, and a third together, must not overlap although each is lowered on its own.
// output: asked
// output: 1 2
__device__ int nowhere(int x);
__global__ void impossible(int *x) { *x = nowhere(*x); }

__shared__ int left[4], right[4];
__global__ void uses_left() { left[0] = 7; }
__global__ void uses_right() { right[0] = 8; }
__global__ void uses_both() {
    int mine[2] = {1, 2};
    left[0] = mine[threadIdx.x];
    right[0] = mine[threadIdx.x + 1];
    printf("%d %d\n", left[0], right[0]);
}

int main() {
    cudaFuncAttributes attributes;
    if (cudaFuncGetAttributes(&attributes, impossible) == cudaSuccess) puts("asked");
    uses_left<<<1, 1>>>();
    uses_right<<<1, 1>>>();
    uses_both<<<1, 1>>>();
    cudaDeviceSynchronize();
}
