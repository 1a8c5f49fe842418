#include "sim/front/compile/job.h"

#include "sim/files.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

void job_depends_on(Job *job, const char *text) {
    append_bytes(&job->recipe.text, text, strlen(text) + 1);
}

void job_add(Job *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    arrput(job->arguments, format_text_list(format, values));
    va_end(values);
    job_depends_on(job, arrlast(job->arguments));
}

void job_add_all(Job *job, const char *const *arguments, size_t count) {
    for (size_t i = 0; i < count; i++) job_add(job, "%s", arguments[i]);
}

// Not -march=native: a cache in a home folder may serve several machines.
void job_add_processor(Job *job) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq"))
        job_add_all(job,
                    (const char *[]){"-march=x86-64-v4", "-mavx512vbmi2", "-mavx512vbmi",
                                     "-mavx512vpopcntdq"},
                    4);
    else if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        job_add(job, "-march=x86-64-v4");
    else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        job_add(job, "-march=x86-64-v3");
#else
    (void)job;
#endif
}

void job_add_unrecorded(Job *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    arrput(job->arguments, format_text_list(format, values));
    va_end(values);
}

void job_give_input(Job *job, const char *option, const void *bytes, size_t size) {
    append_bytes(&job->given, bytes, size);
    job->given_option = option;
}

static char *job_file(const Job *job, const char *name) {
    return format_text("%s/%s", job->folder, name);
}

char *job_output(const Job *job) { return job_file(job, "program"); }

static char *job_read(const Job *job, const char *name) {
    char *path = job_file(job, name), *text = read_file(path, NULL);
    free(path);
    return text;
}

char *job_messages(const Job *job) {
    char *text = job->folder ? job_read(job, "messages") : NULL;
    return text ? text : allocate(1, 1);
}

char *job_explain_failure(const Job *job, const char *tidied) {
    if (job->failure) return format_text("warpstep: error: %s\n", job->failure);
    if (strstr(tidied, "error: ")) return format_text("%s", tidied);
    char *messages = job_messages(job);
    char *error = format_text("warpstep: error: %s failed\n%.2000s", job->arguments[0], messages);
    free(messages);
    return error;
}

bool job_find(Job *job, Cache *cache) {
    job->folder = cache_find(cache, &job->recipe);
    job->done = job->folder != NULL;
    return job->done;
}

static void add_mended_files(Job *job) {
    for (size_t i = 0; i < arrlenu(job->mended); i++) {
        const MendedFile *file = &job->mended[i];
        char *copy = format_text("%s/mended-%zu", job->folder, i);
        write_scratch_file(copy, file->text, strlen(file->text));
        job_add_unrecorded(job, "-Xclang=-remap-file");
        job_add_unrecorded(job, "-Xclang=%s;%s", file->path, copy);
        free(copy);
    }
}

void job_start(Job *job, Cache *cache) {
    if (job->done) return;
    job->folder = cache_draft(cache);
    if (!job->folder) {
        job->failure = format_text("cannot make a temporary folder: %s", strerror(errno));
        return;
    }
    char *messages = job_file(job, "messages"), *input = job_file(job, "given");
    if (job->given) write_scratch_file(input, job->given, arrlenu(job->given));
    if (job->given_option) job_add_unrecorded(job, "%s%s", job->given_option, input);
    add_mended_files(job);
    if (!job->output_is_operand) job_add_unrecorded(job, "-o");
    arrput(job->arguments, job_output(job));
    if (job->recipe.reads_headers) {
        job_add_unrecorded(job, "-MD");
        job_add_unrecorded(job, "-MTx");
        job_add_unrecorded(job, "-MF%s/inputs", job->folder);
    }
    arrput(job->arguments, NULL);

    job->process = process_start((const char *const *)job->arguments,
                                 (Streams){job->given ? input : "/dev/null", messages, messages});
    if (job->process < 0)
        job->failure = format_text("cannot run %s: %s", job->arguments[0], strerror(errno));
    free(input);
    free(messages);
}

// Reads the make rule that clang wrote: "x: a.cu a\ b.h", with long lines continued.
char **job_listed_inputs(const Job *job) {
    char *rule = job_read(job, "inputs"), *name = NULL, **inputs = NULL;
    for (const char *at = rule && starts_with(rule, "x:") ? rule + 2 : ""; *at; at++) {
        bool escaped = (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || !strncmp(at, "$$", 2);
        if (escaped || !strncmp(at, "\\\n", 2)) at++;
        if (escaped || (*at != ' ' && *at != '\n')) {
            append_bytes(&name, at, 1);
        } else if (arrlen(name)) {
            // A precompiled header may go before we do. The files behind it are listed too.
            bool precompiled = *name == '/' && !strcmp(path_name(name), "program");
            if (!precompiled) arrput(inputs, format_text("%s", name));
            arrfree(name);
        }
    }
    arrfree(name);
    free(rule);
    return inputs;
}

void job_finish(Job *job, Cache *cache, const volatile sig_atomic_t *interrupt) {
    if (job->done || job->failure) return;
    int status = process_wait_unless(job->process, interrupt);
    if (status > 128)
        job->failure =
            format_text("%s was stopped: %s", job->arguments[0], strsignal(status - 128));
    if (status) return;
    char **listed = job->recipe.reads_headers ? job_listed_inputs(job) : NULL;
    for (size_t i = 0; i < arrlenu(listed); i++) arrput(job->inputs, listed[i]);
    arrfree(listed);
    char *given = job_file(job, "given");
    unlink(given);
    free(given);
    job->folder = cache_keep(cache, job->folder, &job->recipe, job->inputs);
    job->done = true;
}

bool job_is_running(const Job *job) {
    siginfo_t ended = {0};
    return !job->done && !job->failure &&
           !waitid(P_PID, (id_t)job->process, &ended, WEXITED | WNOHANG | WNOWAIT) && !ended.si_pid;
}

void jobs_run(Job **jobs, Cache *cache, const volatile sig_atomic_t *interrupt) {
    size_t count = arrlenu(jobs), at_once = LARGER(sysconf(_SC_NPROCESSORS_ONLN), 1);
    size_t started = 0, finished = 0;
    for (; started < count; started++) {
        if (started - finished == at_once) job_finish(jobs[finished++], cache, interrupt);
        job_start(jobs[started], cache);
    }
    // A file's device side starts last and ends first. It is put away while the host side runs.
    while (started > finished) job_finish(jobs[--started], cache, interrupt);
}

void job_free(Job *job) {
    free_texts(job->arguments);
    free_texts(job->inputs);
    free_mended_files(job->mended);
    free_texts(job->recipe.search_folders);
    arrfree(job->given);
    arrfree(job->recipe.text);
    free(job->failure);
}
