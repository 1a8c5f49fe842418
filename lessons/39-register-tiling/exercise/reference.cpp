void solve(const float *a, const float *b, const float *bias, float *c, int n) {
    for (int i = 0; i < n * n; i++) {
        double sum = bias[i % n];
        for (int k = 0; k < n; k++) sum += (double)a[i / n * n + k] * b[k * n + i % n];
        c[i] = sum > 0 ? sum : 0;
    }
}
