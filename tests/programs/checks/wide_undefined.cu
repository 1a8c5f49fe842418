// An undefined value stays undefined through 128-bit arithmetic, and taints nothing else.
__global__ void compare(int *out) {
    __int128 unset, set = threadIdx.x;
    __int128 sum = set * 3 + unset;
    if (set * 3 > 1) out[0] = 1;
    if (sum > 1) out[1] = 1; // error: uninitialized unset
}

int main() {
    int *out;
    cudaMalloc(&out, 2 * sizeof(int));
    compare<<<1, 1>>>(out);
    return cudaDeviceSynchronize();
}
