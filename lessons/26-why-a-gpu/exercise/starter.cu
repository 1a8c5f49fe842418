__global__ void brighten(const int *in, int *out) {
    int i = threadIdx.x;
    // TODO: add 50, but stop at 255.
    out[i] = in[i];
}
