// The frame of the programs that tests/system/cures.c runs. The argument names a case, which says
// whether its answer is right.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Case {
    static inline Case *first;
    const char *name;
    bool (*run)();
    Case *next;
    Case(const char *name, bool (*run)()) : name(name), run(run), next(first) { first = this; }
};

// A case that has a test of its own.
#define PROGRAM(name)                                                                              \
    static bool run_##name();                                                                      \
    static Case case_##name(#name, run_##name);                                                    \
    static bool run_##name()
#define CASE(name, words_of_its_help) PROGRAM(name)

template <class T = int> T *zeros(size_t count) {
    T *cells;
    cudaMallocManaged(&cells, count * sizeof(T));
    memset(cells, 0, count * sizeof(T));
    return cells;
}

static bool waited() { return cudaDeviceSynchronize() == cudaSuccess; }

int main(int, char **arguments) {
    Case *each = Case::first;
    while (strcmp(each->name, arguments[1]) != 0) each = each->next;
    return !each->run();
}
