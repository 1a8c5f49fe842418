void solve(const int *in, const int *bias, int *out, int rows, int columns) {
    for (int i = 0; i < rows * columns; i++) out[i] = in[i] + bias[i % columns];
}
