// A slow rise below zero: a tile's maximum often comes from an earlier tile, and is never 0.
void prepare(int *in, int *out, int n) {
    for (int i = 0; i < n; i++) in[i] += i - 5000;
}

void solve(const int *in, int *out, int n) {
    for (int i = 0; i < n; i++) out[i] = i > 0 && out[i - 1] > in[i] ? out[i - 1] : in[i];
}
