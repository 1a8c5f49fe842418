// A tap of zero would hide a missing cell.
void prepare(int *in, int *taps, int *out, int n, int k) {
    for (int j = 0; j < k; j++) {
        if (taps[j] == 0) taps[j] = j + 1;
    }
}

void solve(const int *in, const int *taps, int *out, int n, int k) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < k && i + j < n; j++) out[i] += in[i + j] * taps[j];
    }
}
