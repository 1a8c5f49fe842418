void solve(const int *in, int *out, int n) {
    for (int i = 0; i < 4 * n; i++) out[i] = in[i] * in[i];
}
