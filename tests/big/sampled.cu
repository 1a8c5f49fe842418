// The argument chooses one mistake, which the last of several big launches makes.
#include <cstring>

enum Mistake { NONE, EVERY, LAST, BESIDE, BELOW, UNDEFINED, MIDDLE };
const char *const NAMES[] = {"none", "every", "last", "beside", "below", "undefined", "middle"};
constexpr int SIDE = 512;

__global__ void relax(const int *in, int *out, const int *unset, Mistake mistake) {
    __shared__ int tile[8][8];
    int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, i = y * SIDE + x;
    bool is_last = blockIdx.x == gridDim.x - 1 && blockIdx.y == gridDim.y - 1;
    tile[threadIdx.y][threadIdx.x] = in[i];
    if (mistake != EVERY && !(mistake == LAST && is_last)) __syncthreads();
    int value = tile[threadIdx.x][threadIdx.y];
    if (mistake == BESIDE && x >= 8) value += out[i - 8];
    if (mistake == BELOW && y >= 8) value += out[i - 8 * SIDE];
    if (mistake == UNDEFINED && is_last && unset[0]) value++;
    if (mistake == MIDDLE && x == 301 && y == 203) value += in[-1];
    out[i] = value + 1;
}

int main(int, char **arguments) {
    int *in, *out, *unset, mistake = NONE;
    while (strcmp(NAMES[mistake], arguments[1])) mistake++;
    cudaMalloc(&in, SIDE * SIDE * sizeof(int));
    cudaMalloc(&out, SIDE * SIDE * sizeof(int));
    cudaMalloc(&unset, sizeof(int));
    cudaMemset(in, 0, SIDE * SIDE * sizeof(int));
    dim3 grid(SIDE / 8, SIDE / 8), block(8, 8);
    for (int round = 0; round < 3; round++) {
        relax<<<grid, block>>>(in, out, unset, NONE);
        relax<<<grid, block>>>(out, in, unset, NONE);
    }
    relax<<<grid, block>>>(in, out, unset, (Mistake)mistake);
    return cudaDeviceSynchronize();
}
