void solve(const int *given, int *printed, int n) {
    for (int i = 0; i < n; i++) printed[i] = given[i] * given[i] * given[i];
}
