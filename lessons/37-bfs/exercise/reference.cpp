// About a fifth of the cells are walls, but none is near the start.
void prepare(int *walls, int *levels, int side) {
    for (int i = 0; i < side * side; i++) walls[i] = walls[i] == 0 && i / side + i % side > 3;
}

void solve(const int *walls, int *levels, int side) {
    int n = side * side;
    for (int i = 1; i < n; i++) levels[i] = -1;
    for (int level = 0; level < n; level++)
        for (int i = 0; i < n; i++) {
            if (levels[i] != -1 || walls[i]) continue;
            int x = i % side;
            if ((x > 0 && levels[i - 1] == level) || (x < side - 1 && levels[i + 1] == level) ||
                (i >= side && levels[i - side] == level) ||
                (i + side < n && levels[i + side] == level))
                levels[i] = level + 1;
        }
}
