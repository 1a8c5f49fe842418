// Judges an answer that nobody has read, in a process that can harm nothing.
//
// Inside bubblewrap runs a second warpstep, with the compiler and a copy of the exercise that lacks
// its solution. It is the sandbox's first process and cannot be inspected, so the answer can
// neither kill it, nor learn the seed from it, nor write to the pipe that carries its verdict.
#ifndef LESSONS_COURSE_SANDBOX_H
#define LESSONS_COURSE_SANDBOX_H

#include "lessons/course/exercise.h"

#include <signal.h>
#include <stdio.h>

enum { DEFAULT_SECONDS = 60, DEFAULT_MEBIBYTES = 2048, DEFAULT_PROCESSES = 32 };

typedef struct {
    unsigned seconds, mebibytes, processes;
    bool unconfined; // no bubblewrap
} SandboxLimits;

typedef struct {
    const Exercise *exercise;
    SandboxLimits limits;
    uint64_t seed;
    const char *orders; // stb_ds array of bytes for the warpstep inside, as secret as the seed
    char *folder;       // holds everything that the sandbox sees of warpstep
    char **hidden;      // stb_ds array of folders that must not show through the system's
} Sandbox;

// NULL, or an error that the caller frees. Close the sandbox either way.
char *sandbox_open(Sandbox *sandbox, Exercise *exercise, SandboxLimits limits, uint64_t seed);
void sandbox_hide(Sandbox *sandbox, const char *path);
void sandbox_close(Sandbox *sandbox);

// Turns this process into the sandbox, which writes a verdict in JSON to `report`. It returns only
// on failure. `files` is an stb_ds array with relative paths, and the first is the one to check.
// Only a trusted answer may fill the compiler's cache, which all later ones read.
void sandbox_become(const Sandbox *sandbox, const SourceText *files, bool is_trusted, FILE *report);

// Starts warpstep in a sandbox like an answer's, as the same user and with the default limits.
// NULL if that works; otherwise what went wrong, which the caller frees.
char *sandbox_try(const volatile sig_atomic_t *interrupt);
// Lines of advice on such a failure, which the caller frees; NULL if we know of none.
char *sandbox_cure(const char *failure);

// For the warpstep inside: keeps the answer's processes out of its memory and its files.
void sandbox_seal(void);

#endif
