// What to do about each way in which bubblewrap is known to fail.
#include "lessons/course/sandbox.h"

#include "sim/process.h"
#include "sim/toolchain.h"

static char *update_bubblewrap(void) {
    return format_text("This bubblewrap is too old: the sandbox needs 0.8 or later. The installer "
                       "that\n`make conda` builds brings its own, and needs no root.\n");
}

// A profile names a program by its real path. "unconfined" restricts nothing else that it does.
static char *allow_in_apparmor(void) {
    char *found = find_program(BUBBLEWRAP_COMMAND), *path = found ? realpath(found, NULL) : NULL;
    char *cure = format_text(
        "AppArmor does this on Ubuntu 24.04 and later, where a program needs a profile to\n"
        "use a user namespace. These give bubblewrap one, for all users of the machine:\n"
        "  echo 'abi <abi/4.0>, profile warpstep-bwrap \"%s\" flags=(unconfined) { userns, }' |\n"
        "      sudo tee /etc/apparmor.d/warpstep-bwrap\n"
        "  sudo apparmor_parser -r /etc/apparmor.d/warpstep-bwrap\n",
        path ? path : BUBBLEWRAP_COMMAND);
    free(path);
    free(found);
    return cure;
}

static char *allow_namespaces(void) {
    return format_text(
        "This machine forbids the sandbox's namespaces. Most containers do, so grade outside\n"
        "one. Elsewhere, an administrator must see that the sysctls user.max_user_namespaces\n"
        "and, where there is one, kernel.unprivileged_userns_clone are not 0.\n");
}

static char *install_bubblewrap(void) {
    return format_text("On Debian or Ubuntu, run: sudo apt-get install bubblewrap\n");
}

static char *open_to_nobody(void) {
    return format_text("Under root, answers run as the user nobody, who must be able to reach\n"
                       "bubblewrap and the temporary folder. Grade as an ordinary user instead.\n");
}

char *sandbox_cure(const char *failure) {
    static const struct {
        const char *sign;
        char *(*cure)(void);
    } CURES[] = {
        {"bwrap: Unknown option", update_bubblewrap},
        {"setting up uid map: Permission denied", allow_in_apparmor},
        {"Failed RTM_NEWADDR", allow_in_apparmor},
        {"new namespace", allow_namespaces},
        {"Can't mount proc", allow_namespaces},
        {"cannot open /proc/sys/user/max_user_namespaces", allow_namespaces},
        {"bwrap: No such file", install_bubblewrap},
        {"bwrap: Permission denied", open_to_nobody},
        {"cannot prepare a folder", open_to_nobody},
    };
    for (size_t i = 0; i < COUNT_OF(CURES); i++)
        if (strstr(failure, CURES[i].sign)) return CURES[i].cure();
    return NULL;
}
