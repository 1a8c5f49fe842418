void solve(const int *in, int *ranks, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) ranks[i] += in[j] < in[i];
}
