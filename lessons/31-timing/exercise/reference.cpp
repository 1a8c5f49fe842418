void solve(const float *in, float *out, int n) {
    for (int i = 0; i < n; i++) out[i] = 3 * in[i] + 1 < 0 ? 0 : 3 * in[i] + 1;
}
