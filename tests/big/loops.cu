// Loops that pass the step limit.
#include <cstdio>

__global__ void walk(int *cells, int rounds, int step) {
    for (int round = 0; round < rounds; round += step)
        for (size_t i = 0; i < 1000; i++) cells[0] += cells[1] + cells[2] + cells[3] + cells[4] + 1;
}

int main(int, char **arguments) {
    int *cells, count = 0;
    cudaMalloc(&cells, 5 * sizeof(int));
    cudaMemset(cells, 0, 5 * sizeof(int));
    for (volatile int i = 0; *arguments[1] == 'h';) i++;
    walk<<<1, 1>>>(cells, 1000 + 200, *arguments[1] == 'l');
    cudaMemcpy(&count, cells, sizeof count, cudaMemcpyDeviceToHost);
    printf("%d\n", count - 200000);
}
