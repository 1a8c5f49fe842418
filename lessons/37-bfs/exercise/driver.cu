void solve(const int *walls, int *levels, int side) {
    size_t bytes = side * side * sizeof(int);
    int *frontier, *next, *count;
    cudaMalloc(&frontier, bytes);
    cudaMalloc(&next, bytes);
    cudaMalloc(&count, sizeof(int));
    cudaMemset(levels, -1, bytes);
    cudaMemset(levels, 0, sizeof(int));
    cudaMemset(frontier, 0, sizeof(int));
    for (int level = 1, size = 1; size > 0 && level <= side * side; level++) {
        cudaMemset(count, 0, sizeof(int));
        explore<<<(size + 31) / 32, 32>>>(walls, side, frontier, size, levels, next, count, level);
        cudaMemcpy(&size, count, sizeof size, cudaMemcpyDeviceToHost);
        int *spare = frontier;
        frontier = next;
        next = spare;
    }
    cudaFree(frontier);
    cudaFree(next);
    cudaFree(count);
}
