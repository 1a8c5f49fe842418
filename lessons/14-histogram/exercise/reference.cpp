void solve(const int *in, int *bins, int n) {
    for (int i = 0; i < n; i++) bins[in[i]]++;
}
