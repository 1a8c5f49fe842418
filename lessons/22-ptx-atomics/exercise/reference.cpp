void prepare(unsigned *cells, unsigned *ups, unsigned *downs, int n, int limit, int start) {
    cells[0] = cells[1] = start;
}

void solve(unsigned *cells, unsigned *ups, unsigned *downs, int n, int limit, int start) {
    unsigned top = limit;
    for (int i = 0; i < n; i++) {
        ups[i] = cells[0];
        downs[i] = cells[1];
        cells[0] = cells[0] >= top ? 0 : cells[0] + 1;
        cells[1] = cells[1] == 0 || cells[1] > top ? top : cells[1] - 1;
    }
}
