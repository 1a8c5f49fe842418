#include <cstdio>
#include <cuda_runtime.h>

// TODO: a kernel in which each thread cubes one value.

int main() {
    int n, values[1024], cubes[1024] = {0};
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &values[i]) != 1) return 1;

    // TODO: allocate, copy in, launch, copy out and free.

    for (int i = 0; i < n; i++) printf("%d\n", cubes[i]);
    return 0;
}
