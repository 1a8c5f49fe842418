void solve(const int *in, int *out, int n) {
    for (int i = 0; i < n; i++) out[i] = in[i] + 50 > 255 ? 255 : in[i] + 50;
}
