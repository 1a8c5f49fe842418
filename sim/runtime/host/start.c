// The first thing that a program does. See sim/runtime/start.h.
#include "sim/runtime/start.h"

#include "sim/runtime/host/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static _Noreturn void give_up(const char *program, const char *why) {
    (void)fprintf(stderr, "%s: %s\n", program, why);
    _exit(2);
}

// This library lies in lib/warpstep, and the toolkit's nvcc there is a link to warpstep itself.
static _Noreturn void become_simulator(int count, char **arguments) {
    Dl_info library;
    char simulator[PATH_MAX], *program = realpath("/proc/self/exe", NULL);
    const char **words = (const char **)calloc((size_t)count + 3, sizeof *words);
    if (!program || !words || !dladdr((const void *)PROGRAM_COMMAND, &library))
        give_up(arguments[0], strerror(errno));
    int folder_length = (int)(strrchr(library.dli_fname, '/') - library.dli_fname);
    (void)snprintf(simulator, sizeof simulator, "%.*s/toolkit/bin/nvcc", folder_length,
                   library.dli_fname);
    words[0] = PROGRAM_COMMAND;
    words[1] = program;
    memcpy((void *)(words + 2), (void *)arguments, (size_t)count * sizeof *words);
    execv(simulator, (char *const *)words);
    give_up(arguments[0], "this program needs warpstep, which is no longer where it was; install "
                          "it, and build the program again");
}

// Before any of the program's own constructors. glibc passes main's arguments to this too.
__attribute__((constructor(101))) static void start(int count, char **arguments) {
    const char *given = getenv(START_VARIABLE);
    if (!given) become_simulator(count, arguments);
    char *rest;
    if (strtoull(given, &rest, 10) != sizeof(Mailbox) || !warpstep_connect())
        give_up(arguments[0], "another version of warpstep built this program; build it again");
    bool has_plain_code = strtol(rest, &rest, 10);
    warpstep_watch_process(rest, has_plain_code);
    unsetenv(START_VARIABLE); // another program that this one starts needs a simulator of its own
}
