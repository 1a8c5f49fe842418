// In a long input the largest values come only near the end, so that every block matters.
void prepare(int *in, int *index, int n) {
    for (int i = 0; n > 1000 && i < n - 300; i++) in[i] -= 10;
}

void solve(const int *in, int *index, int n) {
    for (int i = 0; i < n; i++)
        if (in[i] > in[*index]) *index = i;
}
