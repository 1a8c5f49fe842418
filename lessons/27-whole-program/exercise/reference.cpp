void solve(const int *values, int *printed, int n) {
    for (int i = 0; i < n; i++) printed[i] = values[i] * values[i] * values[i];
}
