// The host compiler builds this file, so nothing watches it fill managed memory, with zeros too.
#include "stencil.h"

#include <cstdio>

int main(int argc, char **argv) {
    const int count = 64;
    int *zeros, *cells;
    if (cudaMallocManaged(&zeros, count * sizeof *zeros) ||
        cudaMallocManaged(&cells, count * sizeof *cells))
        return 3;
    for (int i = 0; i < count; i++) zeros[i] = 0, cells[i] = i;
    if (set_weight(WEIGHT) || add_left(zeros, count, false) || add_left(cells, count, argc > 1))
        return 3;
    std::printf("%s: %d %d\n", argv[0], cells[count - 1], zeros[count - 1] == 0);
}
