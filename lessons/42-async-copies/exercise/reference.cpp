void solve(const int *points, const int *others, int *nearest, int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            int distance = points[i] > others[j] ? points[i] - others[j] : others[j] - points[i];
            if (j == 0 || distance < nearest[i]) nearest[i] = distance;
        }
}
