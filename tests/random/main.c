// Prints a program of random kernels, to be run on a GPU: `generate FIRST_SEED COUNT`.
#include "sim/base.h"
#include "tests/support/random_kernels.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        (void)fputs("usage: generate FIRST_SEED COUNT\n", stderr);
        return 2;
    }
    char *program = random_program(strtoul(argv[1], NULL, 10), strtoul(argv[2], NULL, 10));
    int status = fputs(program, stdout) == EOF;
    arrfree(program);
    return status;
}
