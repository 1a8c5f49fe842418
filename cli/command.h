// A command is a file in this folder that defines a Command, and a line in cli/commands.def.
// Parsing, --help, the manual page and shell completion all come from that description.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "sim/base.h"

#include <signal.h>

enum { EXIT_FINDINGS = 1, EXIT_USAGE = 2 };

typedef struct {
    const char *name;  // "output" for --output
    char letter;       // 'o' for -o, or 0
    const char *value; // "DIR"; NULL if it takes none; "a|b|c" allows only those words
    const char *help;  // one line, in lower case
    // If `largest` is not 0, the value must be a whole number in this range.
    uint64_t smallest, largest;
} Option;

typedef struct Command Command;

typedef struct {
    const Option *option;
    const char *value; // "" if it takes none
} Setting;

// A command line that has been checked against its command. The arrays are stb_ds arrays.
typedef struct {
    const Command *command;
    Setting *settings;
    const char **operands;
    const char **program_arguments; // what follows "--", if the command passes arguments on
    const char **compiler_flags;    // nvcc's, if the command simulates a program
    const char *program_name;       // its argv[0], if it was started alone; otherwise NULL
} Invocation;

#define ANY_NUMBER SIZE_MAX

struct Command {
    const char *name;
    const char *operands; // "FILE... [-- ARGS]"
    size_t fewest_operands, most_operands;
    bool passes_arguments;
    bool operands_are_command; // so what follows the first is not read for options
    const char *summary;       // one short line, in lower case
    const char *details;       // whole lines of at most 80 columns for --help, or NULL
    const char *example;       // "warpstep run scan.cu"
    // Each list ends in {0}. For instance {STEP_OPTIONS, SOURCE_OPTIONS, SIMULATION_OPTIONS}.
    const Option *options[4];
    int (*main)(const Invocation *invocation); // returns the exit status
};

#define COMMAND(name) extern const Command name;
#include "cli/commands.def"
#undef COMMAND

// Options are asked for by their long names. Of several values, the last counts.
bool option_given(const Invocation *invocation, const char *name);
const char *option_text(const Invocation *invocation, const char *name); // NULL if not given
uint64_t option_number(const Invocation *invocation, const char *name, uint64_t otherwise);
// Every value, as an stb_ds array that the caller frees.
const char **option_texts(const Invocation *invocation, const char *name);

// Prints "warpstep: MESSAGE" and a newline to standard error, and returns EXIT_USAGE.
PRINTF_LIKE(1, 2) int complain(const char *format, ...);

// The candidate that a mistyped word most likely stands for, or NULL if none is close.
const char *closest_word(const char *word, const char *const *candidates, size_t count);

// From now on Ctrl-C, SIGTERM and SIGHUP only set the flag to the signal's number, so that the
// command can clean up. When it returns, main ends the process by that signal.
volatile sig_atomic_t *catch_interrupts(void);

#endif
