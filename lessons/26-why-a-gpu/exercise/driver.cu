void solve(const int *in, int *out, int n) { brighten<<<1, n>>>(in, out); }
