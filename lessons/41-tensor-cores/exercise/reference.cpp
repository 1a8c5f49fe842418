void solve(const int *a, const int *b, float *c, int m, int n, int k) {
    for (int i = 0; i < m * n; i++)
        for (int j = 0; j < k; j++) c[i] += a[i / n * k + j] * b[j * n + i % n];
}
