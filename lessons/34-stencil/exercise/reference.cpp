void solve(const int *in, const int *filter, int *out, int rows, int columns) {
    for (int i = 0; i < rows * columns; i++)
        for (int k = 0; k < 9; k++) {
            int y = i / columns + k / 3 - 1, x = i % columns + k % 3 - 1;
            if (y >= 0 && y < rows && x >= 0 && x < columns)
                out[i] += in[y * columns + x] * filter[k];
        }
}
