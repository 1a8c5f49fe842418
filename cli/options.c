#include "cli/options.h"

#include "cli/simulation.h"
#include "sim/files.h"
#include "sim/front/compile/flags.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <unistd.h>

static const Option HELP = {.name = "help", .letter = 'h', .help = "show this text"};

// What getopt_long returns for an operand, and for the first long option.
enum { OPERAND = 1, FIRST_LONG = 256 };

const Option **command_options(const Command *command) {
    const Option **options = NULL;
    for (size_t i = 0; i < COUNT_OF(command->options); i++)
        for (const Option *each = command->options[i]; each && each->name; each++)
            arrput(options, each);
    arrput(options, &HELP);
    return options;
}

static bool is_one_of(const char *word, const char *choices) {
    for (size_t length; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        if (strlen(word) == length && !strncmp(word, choices, length)) return true;
    }
    return false;
}

static bool check_value(const Option *option, const char *value) {
    if (!option->value) return true;
    if (!*value) return !complain("--%s needs a value (%s)", option->name, option->value);
    if (strchr(option->value, '|') && !is_one_of(value, option->value))
        return !complain("--%s takes %s, not '%s'", option->name, option->value, value);
    if (!option->largest) return true;
    errno = 0;
    uint64_t number = strtoull(value, NULL, 10);
    if (!value[strspn(value, "0123456789")] && !errno && number >= option->smallest &&
        number <= option->largest)
        return true;
    return !complain("--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                     option->name, option->smallest, option->largest, value);
}

static bool reject_option(const Command *command, const Option **options, const char *argument) {
    const char **names = NULL;
    for (size_t i = 0; i < arrlenu(options); i++) arrput(names, options[i]->name);
    const char *start = argument + strspn(argument, "-");
    char *typed = strndup(start, strcspn(start, "="));
    const char *guess = closest_word(typed, names, arrlenu(names));
    if (guess && optopt >= FIRST_LONG)
        complain("--%s takes no value", guess);
    else if (guess)
        complain("%s has no option %s; did you mean --%s?", command->name, argument, guess);
    else
        complain("%s has no option %s; see `warpstep %s --help`", command->name, argument,
                 command->name);
    free(typed);
    arrfree(names);
    return false;
}

static const Option *option_for(const Option **options, int code) {
    for (size_t i = 0; i < arrlenu(options); i++)
        if (code == FIRST_LONG + (int)i || (code && code == options[i]->letter)) return options[i];
    return NULL;
}

// "-scan.cu" is a file, if there is one.
static bool is_dashed_file(const char *argument) {
    return *argument == '-' && *path_extension(argument) && !access(argument, F_OK);
}

static bool is_own_option(const Option **options, const char *argument) {
    bool is_long = starts_with(argument, "--");
    for (size_t i = 0; i < arrlenu(options); i++)
        if (is_long ? !strncmp(options[i]->name, argument + 2, strcspn(argument + 2, "="))
                    : options[i]->letter == argument[1])
            return true;
    return false;
}

static bool takes_compiler_flags(const Command *command) {
    for (size_t i = 0; i < COUNT_OF(command->options); i++)
        if (command->options[i] == SIMULATION_OPTIONS) return true;
    return false;
}

// Takes one of nvcc's flags, with its value.
static bool take_compiler_flag(Invocation *invocation, int count, char **arguments) {
    Flags flags = {.driver = DRIVER_WARPSTEP};
    const char *flag = arguments[optind];
    size_t end = optind;
    char *refusal = flags_read_one(&flags, (const char *const *)arguments, count, &end);
    bool makes_files = flags.stage != STAGE_LINK || flags.output || flags.is_shared;
    while (optind < (int)end) arrput(invocation->compiler_flags, arguments[optind++]);
    if (refusal) complain("%s", refusal);
    if (!refusal && makes_files)
        complain("%s has no option %s; to keep what is built, use `warpstep with nvcc`",
                 invocation->command->name, flag);
    bool good = !refusal && !makes_files;
    free(refusal);
    flags_free(&flags);
    return good;
}

static bool read_options(Invocation *invocation, int count, char **arguments) {
    const Option **options = command_options(invocation->command);
    struct option *table = allocate(arrlenu(options) + 1, sizeof *table);
    char *letters = NULL;
    append_text(&letters, "%c:", invocation->command->operands_are_command ? '+' : '-');
    for (size_t i = 0; i < arrlenu(options); i++) {
        const Option *option = options[i];
        table[i] = (struct option){option->name, option->value != NULL, NULL, FIRST_LONG + (int)i};
        if (option->letter) append_text(&letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    bool good = true;
    while (good && optind < count) {
        const char *argument = arguments[optind];
        if (is_dashed_file(argument)) {
            arrput(invocation->operands, arguments[optind++]);
            continue;
        }
        if (takes_compiler_flags(invocation->command) && is_compiler_flag(argument) &&
            !is_own_option(options, argument)) {
            good = take_compiler_flag(invocation, count, arguments);
            continue;
        }
        int code = getopt_long(count, arguments, letters, table, NULL);
        if (code == -1) break;
        const Option *option = option_for(options, code == ':' ? optopt : code);
        if (code == OPERAND) {
            arrput(invocation->operands, optarg);
        } else if (option) {
            const char *value = option->value && code != ':' ? optarg : "";
            arrput(invocation->settings, ((Setting){option, value}));
            good = check_value(option, value);
        } else {
            good = reject_option(invocation->command, options, argument);
        }
    }
    arrfree(letters);
    free(table);
    arrfree(options);
    return good;
}

bool invocation_parse(Invocation *invocation, const Command *command, int count, char **arguments) {
    *invocation = (Invocation){.command = command};
    if (!read_options(invocation, count, arguments)) return false;
    for (int i = optind; i < count; i++) {
        if (command->passes_arguments && arrlenu(invocation->operands) >= command->fewest_operands)
            arrput(invocation->program_arguments, arguments[i]);
        else
            arrput(invocation->operands, arguments[i]);
    }
    size_t given = arrlenu(invocation->operands);
    if (option_given(invocation, "help") ||
        (given >= command->fewest_operands && given <= command->most_operands))
        return true;
    return !complain("too %s arguments\nusage: warpstep %s %s\nexample: %s",
                     given < command->fewest_operands ? "few" : "many", command->name,
                     command->operands ? command->operands : "", command->example);
}

void invocation_free(Invocation *invocation) {
    arrfree(invocation->settings);
    arrfree(invocation->operands);
    arrfree(invocation->program_arguments);
    arrfree(invocation->compiler_flags);
}

const char **option_texts(const Invocation *invocation, const char *name) {
    const char **values = NULL;
    for (size_t i = 0; i < arrlenu(invocation->settings); i++)
        if (!strcmp(invocation->settings[i].option->name, name))
            arrput(values, invocation->settings[i].value);
    return values;
}

const char *option_text(const Invocation *invocation, const char *name) {
    const char **values = option_texts(invocation, name);
    const char *last = values ? arrlast(values) : NULL;
    arrfree(values);
    return last;
}

bool option_given(const Invocation *invocation, const char *name) {
    return option_text(invocation, name) != NULL;
}

uint64_t option_number(const Invocation *invocation, const char *name, uint64_t otherwise) {
    const char *text = option_text(invocation, name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}
