void solve(const int *in, int *index, int n) {
    for (int i = 0; i < n; i++)
        if (in[i] > in[*index]) *index = i;
}
