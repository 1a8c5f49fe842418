void solve(const float *in, float *out, int n, int radius) {
    for (int i = 0; i < n; i++) {
        int count = 0;
        for (int j = i - radius; j <= i + radius; j++) {
            if (j < 0 || j >= n) continue;
            out[i] += in[j];
            count++;
        }
        out[i] /= count;
    }
}
