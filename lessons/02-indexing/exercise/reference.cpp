void solve(const float *x, const float *y, float *out, int n) {
    for (int i = 0; i < n; i++) out[i] = 2 * x[i] + y[i];
}
