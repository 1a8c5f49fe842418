// Writes programs of random kernels. They have no race and no undefined behaviour, so a GPU and
// every schedule of the simulator must print the same for them: "kernel SEED: HASH", a line each.
#ifndef TESTS_SUPPORT_RANDOM_KERNELS_H
#define TESTS_SUPPORT_RANDOM_KERNELS_H

// An stb_ds array of char. A kernel depends only on its own seed.
char *random_program(unsigned first_seed, unsigned count);

#endif
