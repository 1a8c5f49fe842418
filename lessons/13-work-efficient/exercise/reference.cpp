void solve(const float *in, float *out, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) out[i] = sum += in[i];
}
