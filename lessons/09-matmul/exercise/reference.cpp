void solve(const float *a, const float *b, float *c, int n) {
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++)
            for (int k = 0; k < n; k++) c[row * n + column] += a[row * n + k] * b[k * n + column];
}
