// verdict: PASSED
// A main may have parameters, and need not return.
__global__ void cube(int *cells) { cells[threadIdx.x] *= cells[threadIdx.x] * cells[threadIdx.x]; }

int main(int argc, char *argv[]) {
    int n, *cells;
    scanf("%d", &n);
    cudaMallocManaged(&cells, n * sizeof(int));
    for (int i = 0; i < n; i++) scanf("%d", &cells[i]);
    cube<<<1, n>>>(cells);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++) printf("%d\n", cells[i]);
}
