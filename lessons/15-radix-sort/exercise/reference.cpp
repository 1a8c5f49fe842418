void solve(int *keys, int n) {
    int counts[256] = {};
    for (int i = 0; i < n; i++) counts[keys[i]]++;
    for (int key = 0; key < 256; key++)
        while (counts[key]-- > 0) *keys++ = key;
}
