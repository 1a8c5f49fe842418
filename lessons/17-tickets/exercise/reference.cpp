void solve(int *values, unsigned *counter, int n) {
    for (int i = 0; i < n; i++) values[i] = 3 * values[i] + 1;
}
