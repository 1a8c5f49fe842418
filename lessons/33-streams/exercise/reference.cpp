void solve(const int *a, const int *b, int *out, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] * a[i] + b[i] * b[i];
}
