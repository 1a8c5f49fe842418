void solve(const int *in, int *offsets, int *ranks, int rows) {
    for (int i = 0; i < 32 * rows; i++) {
        offsets[i] = in[i] - in[i - i % 32];
        ranks[i] = i % 32 == 0 ? 0 : ranks[i - 1] + (in[i - 1] > 0);
    }
}
