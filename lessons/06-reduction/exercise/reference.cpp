// With an odd n the last value is the smallest, so a dropped tail shows.
void prepare(float *in, float *out, int n) {
    if (n % 2) in[n - 1] /= 11;
}

void solve(const float *in, float *out, int n) {
    *out = in[0];
    for (int i = 1; i < n; i++)
        if (in[i] < *out) *out = in[i];
}
