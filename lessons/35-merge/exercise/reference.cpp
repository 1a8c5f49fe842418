// Running totals of small steps are sorted, and full of ties.
void prepare(int *a, int *b, int *out, int m, int n) {
    for (int i = 1; i < m; i++) a[i] += a[i - 1];
    for (int j = 1; j < n; j++) b[j] += b[j - 1];
}

void solve(const int *a, const int *b, int *out, int m, int n) {
    for (int i = 0, j = 0; i + j < m + n;) {
        int place = i + j;
        out[place] = j == n || (i < m && a[i] <= b[j]) ? a[i++] : b[j++];
    }
}
