void solve(int *values, int n, int rounds) {
    for (int round = 0; round < rounds; round++) {
        int left = values[0];
        for (int i = 0; i < n; i++) {
            int own = values[i];
            if (left > values[i]) values[i] = left;
            if (i + 1 < n && values[i + 1] > values[i]) values[i] = values[i + 1];
            left = own;
        }
    }
}
