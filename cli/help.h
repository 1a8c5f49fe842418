// The text of --help.
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

void print_overview(FILE *stream, const Command *const *commands, size_t count);
void print_command_help(FILE *stream, const Command *command);

#endif
