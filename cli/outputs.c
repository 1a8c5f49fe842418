#include "cli/outputs.h"

#include "sim/files.h"
#include "sim/front/compile.h"

#include <strings.h>
#include <sys/stat.h>

static bool is_name_of_work(const char *path) {
    static const char *const EXTENSIONS[] = {".h",   ".hh",  ".hpp", ".hxx", ".cuh",
                                             ".inl", ".inc", ".def", ".mk"};
    static const char *const NAMES[] = {"Makefile", "CMakeLists.txt"};
    bool found = is_source_name(path);
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++)
        found |= !strcasecmp(path_extension(path), EXTENSIONS[i]);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) found |= !strcasecmp(path_name(path), NAMES[i]);
    return found;
}

bool is_users_work(const char *path) {
    char *target = realpath(path, NULL);
    bool found = is_name_of_work(path) || (target && is_name_of_work(target));
    free(target);
    return found;
}

// Two outputs may share a terminal or a pipe, but not a file.
static bool would_collide(const char *first, const char *second) {
    struct stat status;
    if (stat(first, &status)) return !strcmp(first, second);
    return S_ISREG(status.st_mode) && is_same_file(first, second);
}

bool outputs_are_safe(const Invocation *invocation, const char *const *options) {
    for (const char *const *option = options; *option; option++) {
        const char *path = option_text(invocation, *option);
        if (!path) continue;
        bool is_work = is_users_work(path);
        for (size_t i = 0; i < arrlenu(invocation->operands); i++)
            is_work |= is_same_file(path, invocation->operands[i]);
        if (is_work) return !complain("--%s would overwrite your file %s", *option, path);
        for (const char *const *earlier = options; earlier < option; earlier++) {
            const char *other = option_text(invocation, *earlier);
            if (other && would_collide(path, other))
                return !complain("--%s and --%s both name %s", *earlier, *option, path);
        }
    }
    return true;
}
