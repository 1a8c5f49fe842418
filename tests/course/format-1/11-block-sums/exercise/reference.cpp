// A rising trend below zero keeps the maximum changing, and shows up a 0 used as "nothing yet".
void prepare(int *in, int *out, int n) {
    for (int i = 0; i < n; i++) in[i] += 10 * i - 3000;
    // The last cell of the first block then decides the first cells of the second.
    if (n > 64) in[63] = -1200;
}

void solve(const int *in, int *out, int n) {
    for (int i = 0; i < n; i++) out[i] = i > 0 && out[i - 1] > in[i] ? out[i - 1] : in[i];
}
