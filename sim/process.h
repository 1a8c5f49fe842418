// Runs other programs, without a shell.
#ifndef SIM_PROCESS_H
#define SIM_PROCESS_H

#include "sim/base.h"

#include <pthread.h>
#include <signal.h>
#include <sys/types.h>

// A stream that is NULL is the caller's own. `errors` may be the same pointer as `output`.
typedef struct {
    const char *input, *output, *errors; // paths
} Streams;

// `arguments` ends in NULL, and the first is looked up in PATH. -1, with errno set, on failure.
pid_t process_start(const char *const *arguments, Streams streams);

// Its exit status, or 128 plus the signal that killed it. -1 if `process` is -1.
int process_wait(pid_t process);
// The same, but the process is killed once a signal handler has set the flag, which may be NULL.
int process_wait_unless(pid_t process, const volatile sig_atomic_t *interrupt);

// A thread that gets no signals, which must interrupt the main thread's waits. False on failure.
bool start_thread(pthread_t *thread, void *(*function)(void *), void *context);

// Where PATH leads for a command, which the caller frees; NULL if it is not installed.
char *find_program(const char *command);

// Runs a program with no input, and gives what it wrote to both streams, which the caller frees.
// Returns as process_wait does; if it could not start, *output is the reason.
int process_capture(const char *const *arguments, char **output);

// Appends a word, in quotes if a shell needs them.
void append_shell_word(char **text, const char *word);

#endif
