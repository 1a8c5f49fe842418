void solve(const int *in, int *sum, int *negatives, int n) {
    for (int i = 0; i < n; i++) {
        *sum += in[i];
        *negatives += in[i] < 0;
    }
}
