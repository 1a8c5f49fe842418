// Writes programs of random kernels. They have no race and no undefined behaviour, so a GPU and
// every schedule of the simulator must print the same for them: "kernel SEED: HASH", a line each.
#ifndef TESTS_SUPPORT_RANDOM_KERNELS_H
#define TESTS_SUPPORT_RANDOM_KERNELS_H

// An stb_ds array of char. A kernel depends only on its own seed.
char *random_program(unsigned first_seed, unsigned count);

// The same for kernels of C++ objects. The program has a second file, which defines OTHER_FILE and
// includes this text; the two are linked as with nvcc -rdc=true.
char *random_objects_program(unsigned first_seed, unsigned count);

#endif
