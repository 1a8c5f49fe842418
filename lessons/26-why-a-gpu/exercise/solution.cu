__global__ void brighten(const int *in, int *out) {
    int i = threadIdx.x;
    int value = in[i] + 50;
    if (value > 255) value = 255;
    out[i] = value;
}
