// Row 1 is empty, and the last row has a quarter of the entries.
void prepare(int *starts, int *columns, int *values, int *x, int *y, int rows, int entries) {
    for (int row = 0; row < rows; row++) starts[row] = 3 * entries / 4 * row * row / (rows * rows);
    if (rows > 2) starts[2] = starts[1];
    starts[rows] = entries;
}

void solve(const int *starts, const int *columns, const int *values, const int *x, int *y, int rows,
           int entries) {
    for (int row = 0; row < rows; row++)
        for (int k = starts[row]; k < starts[row + 1]; k++) y[row] += values[k] * x[columns[k]];
}
