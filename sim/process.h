// Runs other programs, without a shell.
#ifndef SIM_PROCESS_H
#define SIM_PROCESS_H

#include "sim/base.h"

#include <sys/types.h>

// A stream that is NULL is the caller's own. `errors` may be the same pointer as `output`.
typedef struct {
    const char *input, *output, *errors; // paths
} Streams;

// `arguments` ends in NULL, and the first is looked up in PATH. -1, with errno set, on failure.
pid_t process_start(const char *const *arguments, Streams streams);

// Its exit status, or 128 plus the signal that killed it. -1 if `process` is -1.
int process_wait(pid_t process);

// Runs a program with no input, and gives what it wrote to both streams, which the caller frees.
// Returns as process_wait does; if it could not start, *output is the reason.
int process_capture(const char *const *arguments, char **output);

#endif
