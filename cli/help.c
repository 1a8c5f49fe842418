#include "cli/help.h"

#include "cli/options.h"

#include <ctype.h>

enum { HELP_COLUMN = 26, HELP_WIDTH = 80 - HELP_COLUMN };

void print_overview(FILE *stream, const Command *const *commands, size_t count) {
    (void)fputs("Usage: warpstep COMMAND [OPTION...] [ARGUMENT...]\n\n"
                "Runs a CUDA or HIP program without a GPU, steps through its kernels, and\n"
                "explains its mistakes.\n\nCommands:\n",
                stream);
    for (size_t i = 0; i < count; i++)
        (void)fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    (void)fprintf(stream,
                  "\n`warpstep COMMAND --help` says more; `warpstep --version` gives the version.\n"
                  "\nExample:\n  %s\n",
                  commands[0]->example);
}

static void print_option(FILE *stream, const Option *option) {
    char letter[] = {'-', option->letter, ',', '\0'};
    int width = fprintf(stream, "  %-3s --%s%s%s", option->letter ? letter : "", option->name,
                        option->value ? " " : "", option->value ? option->value : "");
    if (width > HELP_COLUMN - 2) {
        (void)fputc('\n', stream);
        width = 0;
    }
    for (const char *rest = option->help; *rest; width = 0) {
        int length = (int)strnlen(rest, HELP_WIDTH);
        while (length > 1 && rest[length] && rest[length] != ' ') length--;
        (void)fprintf(stream, "%*s%.*s\n", HELP_COLUMN - width, "", length, rest);
        rest += length + (rest[length] == ' ');
    }
}

void print_command_help(FILE *stream, const Command *command) {
    const Option **options = command_options(command);
    bool has_operands = command->operands && *command->operands;
    (void)fprintf(stream, "Usage: warpstep %s%s%s%s\n\n%c%s.\n", command->name,
                  arrlen(options) > 1 ? " [OPTION...]" : "", has_operands ? " " : "",
                  has_operands ? command->operands : "", toupper(command->summary[0]),
                  command->summary + 1);
    if (command->details) (void)fprintf(stream, "\n%s", command->details);
    (void)fputs("\nOptions:\n", stream);
    for (size_t i = 0; i < arrlenu(options); i++) print_option(stream, options[i]);
    (void)fprintf(stream, "\nExample:\n  %s\n", command->example);
    arrfree(options);
}
