// What the programs of this folder share. Only the cured ones are held to their results.
#include <cassert>

#ifdef CURED
#define CURE(statement) statement
#define IF_CURED(...) __VA_ARGS__
#else
#define CURE(statement)
#define IF_CURED(...)
#endif

constexpr int CELLS = 512;
static int *cells;

static int *ones() {
    if (!cells) cudaMallocManaged(&cells, CELLS * sizeof(int));
    cudaDeviceSynchronize();
    for (int i = 0; i < CELLS; i++) cells[i] = 1;
    return cells;
}

#define expect(index, value)                                                                       \
    cudaDeviceSynchronize();                                                                       \
    CURE(assert(cells[index] == (value)))
