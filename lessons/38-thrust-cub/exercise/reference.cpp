void solve(const int *in, int *out, int *count, int n) {
    for (int i = 0; i < n; i++)
        if (i == 0 || in[i] != in[i - 1]) out[(*count)++] = in[i];
}
