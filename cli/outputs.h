// `--json scan.cu` and `--trace a.cu b.cu` are easy slips, and must not cost anybody a file.
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/command.h"

// Whether the path, or the file that it is a link to, is a source, a header or a build file.
bool is_users_work(const char *path);

// Whether the files that these options name may be written: none is the user's work, an operand or
// another's output. The list ends in NULL. False after a complaint.
bool outputs_are_safe(const Invocation *invocation, const char *const *options);

#endif
