void solve(const int *in, const int *gains, int *out, int channels, int samples) {
    for (int i = 0; i < channels * samples; i++) out[i] = in[i] * gains[i / samples];
}
