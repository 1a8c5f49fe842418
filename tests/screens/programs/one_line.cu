// Lines that hold a shuffle or an atomic, but do not run it every time that they run.
__global__ void sum(int *total) {
    int v = threadIdx.x;
    for (int d = 2; d > 0; d /= 2) v += __shfl_xor_sync(0xf, v, d);
    if (blockIdx.x == 1 && threadIdx.x == 0) atomicAdd(total, v);
}

int main() {
    int *total;
    cudaMalloc(&total, sizeof(int));
    cudaMemset(total, 0, sizeof(int));
    sum<<<2, 4>>>(total);
    cudaDeviceSynchronize();
}
