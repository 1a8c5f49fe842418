#include <cuda_runtime.h>

// TODO: a thread for each value, which finds its own place.
__global__ void merge(const int *a, const int *b, int *out, int m, int n) {
    int i = 0, j = 0;
    for (int place = 0; place < m + n; place++)
        out[place] = j == n || (i < m && a[i] <= b[j]) ? a[i++] : b[j++];
}

// TODO: launch those threads.
void solve(const int *a, const int *b, int *out, int m, int n) { merge<<<1, 1>>>(a, b, out, m, n); }
