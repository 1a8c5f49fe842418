// Prints a program of random kernels, to be run on a GPU.
#include "sim/base.h"
#include "tests/support/random_kernels.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 4) {
        (void)fputs("usage: generate kernels|objects FIRST_SEED COUNT\n", stderr);
        return 2;
    }
    unsigned first = strtoul(argv[2], NULL, 10), count = strtoul(argv[3], NULL, 10);
    char *program = strcmp(argv[1], "objects") ? random_program(first, count)
                                               : random_objects_program(first, count);
    int status = fputs(program, stdout) == EOF;
    arrfree(program);
    return status;
}
