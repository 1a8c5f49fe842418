void solve(const int *in, int *out, int n) {
    for (int i = 0; i < n; i++)
        if (in[i] > 0) *out++ = in[i];
}
