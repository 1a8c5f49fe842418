// One run of the compiler or the linker, unless the cache already has its result.
#ifndef SIM_FRONT_COMPILE_JOB_H
#define SIM_FRONT_COMPILE_JOB_H

#include "sim/front/compile/cache.h"
#include "sim/front/compile/dialect.h"
#include "sim/process.h"

// Starts as {0}.
typedef struct {
    char **arguments;
    Recipe recipe;
    char **inputs;          // stb_ds array; those that the tool lists itself are added to it
    bool lists_inputs;      // it takes -MD
    const char *input_text; // for standard input, or NULL
    MendedFile *mended;     // for clang to read in place of the originals

    const char *folder; // the cache's
    pid_t process;
    bool done;
    char *failure; // why the tool could not run or did not finish, if it did not say so itself
} Job;

// Adds an argument that bears on the result, and so is part of the recipe.
PRINTF_LIKE(2, 3) void job_add(Job *job, const char *format, ...);
void job_add_all(Job *job, const char *const *arguments, size_t count);
// Adds an argument that makes no difference to the result.
PRINTF_LIKE(2, 3) void job_add_unrecorded(Job *job, const char *format, ...);
// Adds something else that the result depends on.
void job_depends_on(Job *job, const char *text);

// Looks in the cache. True if the job is done.
bool job_find(Job *job, Cache *cache);
// Neither does anything to a job that is done.
void job_start(Job *job, Cache *cache);
void job_finish(Job *job, Cache *cache, const volatile sig_atomic_t *interrupt);
// Does both for an stb_ds array of jobs, as many at a time as there are processors.
void jobs_run(Job **jobs, Cache *cache, const volatile sig_atomic_t *interrupt);

// The path of what it made, and the text that it printed. The caller frees both.
char *job_output(const Job *job);
char *job_messages(const Job *job);
void job_free(Job *job);

#endif
