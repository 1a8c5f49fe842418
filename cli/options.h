// Reads a command's part of the command line.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"

// A command's options, and then --help, as an stb_ds array that the caller frees.
const Option **command_options(const Command *command);

// arguments[0] is the command's name. False, after a complaint, if the rest does not fit it.
bool invocation_parse(Invocation *invocation, const Command *command, int count, char **arguments);
void invocation_free(Invocation *invocation);

#endif
