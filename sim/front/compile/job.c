#include "sim/front/compile/job.h"

#include "sim/files.h"

#include <errno.h>
#include <stdio.h>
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

void job_add_unrecorded(Job *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    arrput(job->arguments, format_text_list(format, values));
    va_end(values);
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

bool job_find(Job *job, Cache *cache) {
    job->folder = cache_find(cache, &job->recipe);
    job->done = job->folder != NULL;
    return job->done;
}

static void add_mended_files(Job *job) {
    for (size_t i = 0; i < arrlenu(job->mended); i++) {
        const MendedFile *file = &job->mended[i];
        char *copy = format_text("%s/mended-%zu", job->folder, i);
        write_file(copy, file->text, strlen(file->text));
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
    add_mended_files(job);
    job_add_unrecorded(job, "-o");
    arrput(job->arguments, job_output(job));
    if (job->lists_inputs) {
        job_add_unrecorded(job, "-MD");
        job_add_unrecorded(job, "-MTx");
        job_add_unrecorded(job, "-MF%s/inputs", job->folder);
    }
    arrput(job->arguments, NULL);

    char *messages = job_file(job, "messages"), *input = job_file(job, "text");
    if (job->input_text) write_file(input, job->input_text, strlen(job->input_text));
    job->process =
        process_start((const char *const *)job->arguments,
                      (Streams){job->input_text ? input : "/dev/null", messages, messages});
    if (job->process < 0)
        job->failure = format_text("cannot run %s: %s", job->arguments[0], strerror(errno));
    free(input);
    free(messages);
}

// Reads the make rule that clang wrote: "x: a.cu a\ b.h", with long lines continued.
static void add_listed_inputs(Job *job, const char *rule) {
    char *name = NULL;
    for (const char *at = rule + strlen("x:"); *at; at++) {
        bool escaped = (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || !strncmp(at, "$$", 2);
        if (escaped || !strncmp(at, "\\\n", 2)) at++;
        if (escaped || (*at != ' ' && *at != '\n')) {
            append_bytes(&name, at, 1);
        } else if (arrlen(name)) {
            // A precompiled header may go before we do. The files behind it are listed too.
            bool precompiled = *name == '/' && !strcmp(path_name(name), "program");
            if (!precompiled) arrput(job->inputs, format_text("%s", name));
            arrfree(name);
        }
    }
    arrfree(name);
}

void job_finish(Job *job, Cache *cache, const volatile sig_atomic_t *interrupt) {
    if (job->done || job->failure) return;
    int status = process_wait_unless(job->process, interrupt);
    if (status > 128)
        job->failure =
            format_text("%s was stopped: %s", job->arguments[0], strsignal(status - 128));
    if (status) return;
    char *rule = job->lists_inputs ? job_read(job, "inputs") : NULL;
    if (rule && *rule) add_listed_inputs(job, rule);
    free(rule);
    job->folder = cache_keep(cache, job->folder, &job->recipe, job->inputs);
    job->done = true;
}

void jobs_run(Job **jobs, Cache *cache, const volatile sig_atomic_t *interrupt) {
    size_t count = arrlenu(jobs), at_once = LARGER(sysconf(_SC_NPROCESSORS_ONLN), 1);
    for (size_t started = 0, finished = 0; finished < count; finished++) {
        while (started < count && started - finished < at_once) job_start(jobs[started++], cache);
        job_finish(jobs[finished], cache, interrupt);
    }
}

void job_free(Job *job) {
    free_texts(job->arguments);
    free_texts(job->inputs);
    free_mended_files(job->mended);
    free_texts(job->recipe.search_folders);
    arrfree(job->recipe.text);
    free(job->failure);
}
