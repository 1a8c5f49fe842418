// Inlined whole, this would be 2^24 copies of the innermost function.
// output: same
template <int DEPTH> __host__ __device__ unsigned walk(unsigned x) {
    if constexpr (DEPTH == 0)
        return x * 7 + 1;
    else
        return x % 3 ? walk<DEPTH - 1>(x * 5 + DEPTH) : walk<DEPTH - 1>(x / 3 + 11);
}

__global__ void kernel(unsigned *out) { out[threadIdx.x] = walk<24>(threadIdx.x); }

int main() {
    unsigned *out, wrong = 0;
    cudaMallocManaged(&out, 32 * sizeof *out);
    kernel<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    for (unsigned i = 0; i < 32; i++) wrong += out[i] != walk<24>(i);
    puts(wrong ? "different" : "same");
}
