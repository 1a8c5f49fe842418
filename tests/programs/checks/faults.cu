// Mistakes after which the kernel goes on, each named in the program's own terms.
// schedules: all
// output: ...
struct Point {
    float x, y;
};

__constant__ int taps[4];

__global__ void overruns(int *in, Point *points) {
    __shared__ int tile[4][8];
    __shared__ int next_door[8];
    extern __shared__ int dynamic[];
    int local[3] = {}, t = threadIdx.x;
    next_door[t] = in[t - 1];   // error: out-of-bounds thread 0 reads in[-1], before the start of in
    tile[3][t + 1] = 0;         // error: out-of-bounds thread 7 writes tile[4][0], past the end of tile
    if (t < 4) local[t] = 1;    // error: out-of-bounds thread 3 writes local[3]
    if (t < 5) in[t + 8] = taps[t]; // error: out-of-bounds thread 4 reads taps[4]
    points[t].y = local[0];     // error: out-of-bounds thread 7 writes points[7].y
    if (t < 3) dynamic[t] = 0;  // error: out-of-bounds thread 2 writes dynamic[2]
}

__global__ void undefined(int *out, const int *fresh) {
    __shared__ int tile[8];
    int t = threadIdx.x, best, unused;
    if (t < 7) tile[t] = t;
    __syncthreads();
    out[t] = tile[t] + unused;
    if (t != 2) best = t;
    if (best > 100) return;     // error: uninitialized thread 2 branches on a value that comes from best
    out[t] = fresh[tile[t] % 4]; // error: uninitialized comes from tile[7]
    if (t == 0) printf("%d\n", fresh[3]); // error: uninitialized prints a value that comes from fresh[3]
}

__global__ void early_return() {
    if (threadIdx.x >= 6) return;
    __syncthreads(); // warning: barrier-divergence thread 6 has returned
    __syncthreads();
}

__global__ void uneven_loop() {
    for (int i = 0; i < threadIdx.x % 2; i++)
        __syncthreads(); // error: barrier-divergence wait at different barriers
    __syncthreads();
}

__global__ void masks() {
    __ballot_sync(0xffff, 1); // error: warp-mask lane 16, which its own mask 0xffff leaves out
    __syncthreads();
    if (threadIdx.x < 20) __any_sync(0xffffffff, 1); // error: warp-mask names lane 20
    __syncthreads();
}

int main() {
    int *numbers, *fresh, *gone, copy[4];
    Point *points;
    cudaMalloc(&numbers, 16 * sizeof(int));
    cudaMalloc(&fresh, 4 * sizeof(int));
    cudaMalloc(&points, 7 * sizeof(Point));
    cudaMemset(numbers, 0, 16 * sizeof(int));
    overruns<<<1, 8, 2 * sizeof(int)>>>(numbers, points);
    undefined<<<1, 8>>>(numbers, fresh);
    early_return<<<2, 8>>>();
    uneven_loop<<<1, 8>>>();
    masks<<<1, 32>>>();
    cudaMemcpy(copy, fresh, sizeof copy, cudaMemcpyDeviceToHost);
    printf("%d\n", copy[1]); // warning: uninitialized the host reads fresh[1], which was never written
    cudaMalloc(&gone, (size_t)1 << 40); // error: api-error cudaErrorMemoryAllocation
    return 0;
}
