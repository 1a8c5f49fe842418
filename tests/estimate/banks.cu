// Pairs of lanes read one cell, STRIDE from the last pair's; each GROUP of lanes starts JUMP
// further.
template <typename Cell, int GROUP, int JUMP, int STRIDE> __global__ void paired(void *memory) {
    __shared__ Cell table[64];
    Cell *mine = static_cast<Cell *>(memory) + threadIdx.x;
    for (int i = threadIdx.x; i < 64; i += 32) table[i] = *mine;
    __syncwarp();
    *mine = table[threadIdx.x / GROUP * JUMP + threadIdx.x % GROUP / 2 * STRIDE];
}

__global__ void either_array(int *out) {
    __shared__ int left[32], right[32];
    left[threadIdx.x] = right[threadIdx.x] = 1;
    __syncwarp();
    out[threadIdx.x] = (threadIdx.x / 16 ? right : left)[threadIdx.x % 16];
}

template <bool COUNTS> __device__ void update_one_word(int *out) {
    __shared__ int word;
    if (threadIdx.x == 0) word = 0;
    __syncwarp();
    COUNTS ? atomicAdd(&word, 1) : atomicMax(&word, out[threadIdx.x]);
}

__global__ void largest(int *out) { update_one_word<false>(out); }
__global__ void count(int *out) { update_one_word<true>(out); }

int main() {
    int *memory;
    cudaMalloc(&memory, 512);
    cudaMemset(memory, 0, 512);
    paired<double, 16, 16, 1><<<1, 32>>>(memory);
    paired<double, 32, 0, 1><<<1, 32>>>(memory);
    paired<double, 32, 0, 4><<<1, 32>>>(memory);
    paired<float4, 8, 8, 1><<<1, 32>>>(memory);
    paired<float4, 32, 0, 2><<<1, 32>>>(memory);
    either_array<<<1, 32>>>(memory);
    largest<<<1, 32>>>(memory);
    count<<<1, 32>>>(memory);
    return cudaDeviceSynchronize();
}
