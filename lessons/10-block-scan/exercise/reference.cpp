void solve(const int *in, int *out, int n) {
    for (int i = 1; i < n; i++) out[i] = out[i - 1] + in[i - 1];
}
