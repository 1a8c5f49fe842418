__global__ void count_both_ways(unsigned *cells, unsigned *ups, unsigned *downs, int n, int limit) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    ups[i] = wrap_inc(&cells[0], limit);
    downs[i] = wrap_dec(&cells[1], limit);
}

void solve(unsigned *cells, unsigned *ups, unsigned *downs, int n, int limit, int start) {
    count_both_ways<<<(n + 31) / 32, 32>>>(cells, ups, downs, n, limit);
}
