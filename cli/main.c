// Finds the command, checks its arguments and runs it.
#include "cli/help.h"
#include "cli/nvcc.h"
#include "cli/options.h"
#include "sim/files.h"
#include "sim/resources.h"
#include "sim/runtime/start.h"

#include <errno.h>
#include <locale.h>
#include <wordexp.h>

static const Command *const COMMANDS[] = {
#define COMMAND(name) &name,
#include "cli/commands.def"
#undef COMMAND
};

// NULL, after a complaint, if there is none.
static const Command *find_command(const char *word) {
    const char *names[COUNT_OF(COMMANDS)];
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        names[i] = COMMANDS[i]->name;
        if (!strcmp(word, names[i])) return COMMANDS[i];
    }
    const char *guess = closest_word(word + strspn(word, "-"), names, COUNT_OF(names));
    if (*path_extension(word))
        complain("a command comes first; did you mean `warpstep run %s`?", word);
    else if (guess)
        complain("there is no command '%s'; did you mean `warpstep %s`?", word, guess);
    else
        complain("there is no command '%s'; `warpstep --help` lists them", word);
    return NULL;
}

static int give_help(const char *topic) {
    const Command *command = topic ? find_command(topic) : NULL;
    if (command) print_command_help(stdout, command);
    if (!topic) print_overview(stdout, COMMANDS, COUNT_OF(COMMANDS));
    return topic && !command ? EXIT_USAGE : EXIT_SUCCESS;
}

static int dispatch(int count, char **arguments) {
    const char *word = arguments[0];
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help"))
        return give_help(arguments[1]);
    if (!strcmp(word, "--version") || !strcmp(word, "-V")) {
        puts("warpstep " WARPSTEP_VERSION);
        return EXIT_SUCCESS;
    }
    const Command *command = find_command(word);
    if (!command) return EXIT_USAGE;
    Invocation invocation;
    int status = EXIT_USAGE;
    if (invocation_parse(&invocation, command, count, arguments))
        status = option_given(&invocation, "help") ? give_help(word) : command->main(&invocation);
    invocation_free(&invocation);
    return status;
}

// A built program that was started alone: see sim/runtime/start.h.
static int run_program(int count, char **arguments) {
    const char *options = getenv("WARPSTEP_OPTIONS");
    wordexp_t split;
    if (wordexp(options ? options : "", &split, WRDE_NOCMD))
        return complain("WARPSTEP_OPTIONS is not a list of words: %s", options);
    char **words = NULL;
    arrput(words, "run");
    arrput(words, arguments[0]);
    for (size_t i = 0; i < split.we_wordc; i++) arrput(words, split.we_wordv[i]);
    Invocation invocation;
    int status = EXIT_USAGE;
    if (invocation_parse(&invocation, &RUN_COMMAND, (int)arrlen(words), words)) {
        invocation.program_name = arguments[1];
        for (int i = 2; i < count; i++) arrput(invocation.program_arguments, arguments[i]);
        status = arrlen(invocation.operands) == 1
                     ? RUN_COMMAND.main(&invocation)
                     : complain("WARPSTEP_OPTIONS has '%s', which is not an option",
                                invocation.operands[1]);
    }
    invocation_free(&invocation);
    arrfree(words);
    wordfree(&split);
    return status;
}

static int act_as(const char *name, int count, char **arguments) {
    if (!strcmp(name, "nvcc") || !strcmp(name, "hipcc"))
        return compiler_main(*name == 'n' ? DRIVER_NVCC : DRIVER_HIPCC,
                             (const char *const *)arguments, count);
    if (!strcmp(name, PROGRAM_COMMAND) && count >= 2) return run_program(count, arguments);
    if (count) return dispatch(count, arguments);
    print_overview(stderr, COMMANDS, COUNT_OF(COMMANDS));
    return EXIT_USAGE;
}

int main(int count, char **arguments) {
    // Characters only: numbers are written and read the same way everywhere.
    (void)setlocale(LC_CTYPE, "");
    int status = act_as(path_name(arguments[0]), count - 1, arguments + 1);
    if (fflush(stdout))
        status = complain("cannot write the output: %s", strerror(errno));
    else if (ferror(stdout))
        status = complain("cannot write the output");

    // A shell stops its script only if it sees that the signal killed us.
    int interrupt = *catch_interrupts();
    if (interrupt) {
        (void)signal(interrupt, SIG_DFL);
        (void)raise(interrupt);
    }
    return status;
}
