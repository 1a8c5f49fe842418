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
    char **inputs; // stb_ds array; if it reads headers, clang's list of them is added
    char *given;   // stb_ds array: see job_give_input
    const char *given_option;
    bool output_is_operand; // and does not follow -o
    MendedFile *mended;     // for clang to read in place of the originals

    const char *folder; // the cache's
    pid_t process;
    bool done;
    char *failure; // why the tool could not run or did not finish, if it did not say so itself
} Job;

// Adds an argument that bears on the result, and so is part of the recipe.
PRINTF_LIKE(2, 3) void job_add(Job *job, const char *format, ...);
void job_add_all(Job *job, const char *const *arguments, size_t count);
// Adds clang's arguments for the instructions that this CPU has.
void job_add_processor(Job *job);
// Adds an argument that makes no difference to the result.
PRINTF_LIKE(2, 3) void job_add_unrecorded(Job *job, const char *format, ...);
// Adds something else that the result depends on.
void job_depends_on(Job *job, const char *text);

// Hands the tool some bytes, which are no part of the recipe: in a file whose path follows `option`
// in one more argument or, if that is NULL, as its standard input.
void job_give_input(Job *job, const char *option, const void *bytes, size_t size);

// Looks in the cache. True if the job is done.
bool job_find(Job *job, Cache *cache);
// Neither does anything to a job that is done.
void job_start(Job *job, Cache *cache);
void job_finish(Job *job, Cache *cache, const volatile sig_atomic_t *interrupt);
// Of a job that was started: whether job_finish would have to wait.
bool job_is_running(const Job *job);
// Does both for an stb_ds array of jobs, as many at a time as there are processors.
void jobs_run(Job **jobs, Cache *cache, const volatile sig_atomic_t *interrupt);

// The path of what it made, and the text that it printed. The caller frees both.
char *job_output(const Job *job);
char *job_messages(const Job *job);
// The files that a finished compile read, as clang listed them. Free them with free_texts.
char **job_listed_inputs(const Job *job);
// Whole lines on why it failed, which the caller frees. `tidied` is what we made of the tool's
// messages. If that has no error in it, they are shown as they are.
char *job_explain_failure(const Job *job, const char *tidied);
void job_free(Job *job);

#endif
