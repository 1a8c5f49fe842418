// Mistakes that resemble commoner ones, and need other words.
// stderr: an unsigned index has gone below 0
struct Slot {
    float weight;
    int index;
};

__global__ void half_set(int *out) {
    Slot slot;
    slot.weight = 1;
    out[slot.index] = slot.weight; // error: uninitialized comes from a field of slot
}

__global__ void wraps(int *out) {
    out[threadIdx.x - 1] = 0; // error: out-of-bounds writes out[4294967295]
}

__global__ void leaks(int **pointer) {
    __shared__ int tile[4];
    tile[0] = 1;
    *pointer = tile;
}

__global__ void follows(int **pointer, int *out) {
    *out = **pointer; // error: use-after-free reads tile[0], which belongs to another kernel
}

int main() {
    int *out, **pointer;
    cudaMalloc(&out, 1024);
    cudaMalloc(&pointer, sizeof(int *));
    half_set<<<1, 1>>>(out);
    wraps<<<1, 1>>>(out);
    leaks<<<1, 1>>>(pointer);
    follows<<<1, 1>>>(pointer, out);
    cudaDeviceSynchronize();
}
