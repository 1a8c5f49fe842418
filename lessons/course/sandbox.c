#include "lessons/course/sandbox.h"

#include "lessons/course/pool.h"
#include "sim/files.h"
#include "sim/front/compile.h"
#include "sim/resources.h"
#include "sim/toolchain.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <inttypes.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { NOBODY = 65534, SCRATCH_MEBIBYTES = 256 };

// ---- The folder that every sandbox shares. It holds no secret.

static char *copy_in(const Sandbox *sandbox, const char *from, const char *to, mode_t mode) {
    size_t size;
    char *bytes = from ? read_file(from, &size) : NULL, *error = NULL;
    char *path = format_text("%s/%s", sandbox->folder, to);
    if (!bytes || !make_folders_above(path) || !write_file(path, bytes, size) || chmod(path, mode))
        error = format_text("cannot make %s: %s", path, strerror(errno));
    free(path);
    free(bytes);
    return error;
}

// See packaging/toolkit.sh. An assignment's Makefile needs its compilers.
static bool copy_toolkit(const Sandbox *sandbox, Loader *loader) {
    static const char *const COPIED[] = {"sim/include", "toolkit/lib64", "toolkit/nvvm", "search",
                                         HOST_RUNTIME};
    static const char *const LINKS[][2] = {{"bin/nvcc", "../../../../warpstep"},
                                           {"bin/hipcc", "nvcc"},
                                           {"include", "../sim/include"},
                                           {"lib", "lib64"}};
    const char *root = loader_keep(loader, format_text("%s/lib/warpstep", sandbox->folder));
    for (size_t i = 0; i < COUNT_OF(COPIED); i++)
        if (!copy_resource(COPIED[i], root, COPIED[i])) return false;
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        const char *link = loader_keep(loader, format_text("%s/toolkit/%s", root, LINKS[i][0]));
        if (!make_folders_above(link) || symlink(LINKS[i][1], link)) return false;
    }
    return true;
}

static char *fill_folder(const Sandbox *sandbox, Loader *loader, const Handout *handouts) {
    // Anybody may add an answer's folder, and nobody may list them.
    static const struct {
        const char *name;
        mode_t mode;
    } FOLDERS[] = {{".", 0755}, {"exercise", 0755}, {"cache", 0755}, {"answers", 01733}};
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        const char *path =
            loader_keep(loader, format_text("%s/%s", sandbox->folder, FOLDERS[i].name));
        bool is_handed_over = !geteuid() && !strcmp(FOLDERS[i].name, "cache");
        if (!make_folders(path) || chmod(path, FOLDERS[i].mode) ||
            (is_handed_over && chown(path, NOBODY, NOBODY)))
            return format_text("cannot make %s: %s", path, strerror(errno));
    }
    char *error = copy_in(sandbox, loader_keep(loader, own_executable()), "warpstep", 0755);
    for (const Handout *each = handouts; each < END_OF(handouts) && !error; each++)
        error = copy_in(sandbox, each->from,
                        loader_keep(loader, format_text("exercise/%s", each->name)),
                        access(each->from, X_OK) ? 0644 : 0755);
    if (!error && !copy_toolkit(sandbox, loader))
        error = format_text("cannot copy warpstep to %s: %s", sandbox->folder, strerror(errno));
    return error;
}

static char *make_folder(Sandbox *sandbox, Loader *loader, const Handout *handouts) {
    const char *made = loader_keep(loader, make_temporary_folder(NULL));
    sandbox->folder = made ? realpath(made, NULL) : NULL;
    if (!sandbox->folder) return format_text("cannot make a temporary folder: %s", strerror(errno));
    sandbox_hide(sandbox, "/usr/lib/warpstep");
    mode_t mask = umask(022);
    char *error = fill_folder(sandbox, loader, handouts);
    umask(mask);
    return error;
}

char *sandbox_open(Sandbox *sandbox, Exercise *exercise, SandboxLimits limits, uint64_t seed) {
    *sandbox = (Sandbox){.exercise = exercise, .limits = limits, .seed = seed};
    const Handout *handouts = exercise_handouts(exercise);
    if (!handouts) return format_text("%s", exercise->loader.error);
    sandbox_hide(sandbox, exercise->folder);
    return make_folder(sandbox, &exercise->loader, handouts);
}

// Only parts of /usr are visible in the first place.
void sandbox_hide(Sandbox *sandbox, const char *path) {
    char *resolved = realpath(path, NULL);
    struct stat status;
    if (resolved && !stat(resolved, &status) && S_ISDIR(status.st_mode) &&
        (!strncmp(resolved, "/usr/lib", 8) || !strncmp(resolved, "/usr/include/", 13)))
        arrput(sandbox->hidden, resolved);
    else
        free(resolved);
}

void sandbox_close(Sandbox *sandbox) {
    if (sandbox->folder) remove_tree(sandbox->folder);
    free(sandbox->folder);
    free_texts(sandbox->hidden);
}

// ---- One answer. This process is about to be replaced, so it frees nothing.

typedef struct {
    const char **words;
    Loader loader;
} CommandLine;

static void add_words(CommandLine *line, const char *const *words) {
    for (; *words; words++) arrput(line->words, *words);
}

#define ADD(line, ...) add_words(line, (const char *[]){__VA_ARGS__, NULL})
#define WORD(line, ...) loader_keep(&(line)->loader, format_text(__VA_ARGS__))

static void add_system(CommandLine *line) {
    static const char *const PATHS[] = {
        "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec",      "/usr/include",
        "/bin",     "/lib",     "/lib64",     "/etc/alternatives", "/etc/ld.so.cache"};
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) {
        char target[256];
        ssize_t length = readlink(PATHS[i], target, sizeof target);
        if (length > 0)
            ADD(line, "--symlink", WORD(line, "%.*s", (int)length, target), PATHS[i]);
        else
            ADD(line, "--ro-bind-try", PATHS[i], PATHS[i]);
    }
}

// The rest of a conda environment stays out of sight, and so do the course's solutions.
static void add_toolchain(CommandLine *line) {
    static const char *const PARTS[] = {"bin", "lib", "libexec", "include",
                                        "x86_64-conda-linux-gnu"};
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        const char *path = WORD(line, "%s/%s", TOOLCHAIN, PARTS[i]);
        ADD(line, "--ro-bind-try", path, path);
    }
    const char *resources = WORD(line, "%s/lib/warpstep", TOOLCHAIN);
    if (!access(resources, F_OK)) ADD(line, "--size", "4096", "--tmpfs", resources);
}

static void add_bubblewrap(CommandLine *line, const Sandbox *sandbox, const char *work,
                           bool is_trusted) {
    const char *scratch = WORD(line, "%d", SCRATCH_MEBIBYTES << 20);
    ADD(line, BUBBLEWRAP_COMMAND, "--unshare-all", "--unshare-user", "--disable-userns",
        "--die-with-parent", "--new-session", "--as-pid-1");
    add_system(line);
    // Before the toolchain, which may lie in it.
    ADD(line, "--size", scratch, "--tmpfs", "/tmp");
    if (*TOOLCHAIN) add_toolchain(line);
    for (ptrdiff_t i = 0; i < arrlen(sandbox->hidden); i++)
        ADD(line, "--size", "4096", "--tmpfs", sandbox->hidden[i]);
    ADD(line, "--ro-bind", sandbox->folder, "/warpstep", "--ro-bind", work, "/warpstep/answers");
    if (is_trusted) ADD(line, "--bind", WORD(line, "%s/cache", sandbox->folder), "/warpstep/cache");
    ADD(line, "--proc", "/proc", "--dev", "/dev", "--size", scratch, "--tmpfs", "/dev/shm",
        "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/warpstep/answers");
}

static bool drop_root(void) {
    return geteuid() || (!setgroups(0, NULL) && !setgid(NOBODY) && !setuid(NOBODY));
}

// Secrets go in by a file that has no name, since anybody can read a command line.
static bool connect_streams(const Sandbox *sandbox, FILE *report) {
    FILE *secrets = tmpfile();
    if (!secrets) return false;
    size_t size = arrlenu(sandbox->orders);
    bool is_connected = fprintf(secrets, "%" PRIu64 "\n", sandbox->seed) > 0 &&
                        (!size || fwrite(sandbox->orders, size, 1, secrets)) &&
                        !fseek(secrets, 0, SEEK_SET) && dup2(fileno(secrets), STDIN_FILENO) >= 0;
    return !fclose(secrets) && is_connected && dup2(fileno(report), STDOUT_FILENO) >= 0 &&
           dup2(fileno(report), STDERR_FILENO) >= 0;
}

// If memory runs out, the kernel should end an answer and not the grader.
static void volunteer_for_out_of_memory(void) {
    FILE *score = fopen("/proc/self/oom_score_adj", "w");
    if (!score) return;
    (void)fputs("1000", score);
    (void)fclose(score);
}

static const char *folder_inside(const Sandbox *sandbox) {
    return sandbox->limits.unconfined ? sandbox->folder : "/warpstep";
}

static void add_environment(CommandLine *line, const Sandbox *sandbox, const char *work,
                            bool is_trusted) {
    bool unconfined = sandbox->limits.unconfined;
    const char *path = unconfined && getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin";
    ADD(line, "env", "-i", WORD(line, "PATH=%s%s%s", TOOLCHAIN, *TOOLCHAIN ? "/bin:" : "", path),
        "LC_ALL=C.UTF-8", WORD(line, "WARPSTEP_CLANG=%s", clang_command()),
        WORD(line, "TMPDIR=%s", unconfined ? work : "/tmp"));
    // Some builds of OpenBLAS start a thread for each processor, which the limits may not allow.
    ADD(line, "OPENBLAS_NUM_THREADS=1");
    if (is_trusted || !unconfined)
        ADD(line, WORD(line, "WARPSTEP_CACHE=%s/cache", folder_inside(sandbox)));
}

// Adds to an empty line all that comes before the arguments of the warpstep inside.
static bool prepare(CommandLine *line, const Sandbox *sandbox, const SourceText *files,
                    bool is_trusted, FILE *report) {
    const SandboxLimits *limits = &sandbox->limits;
    volunteer_for_out_of_memory();
    const char *work =
        drop_root() ? make_temporary_folder(WORD(line, "%s/answers", sandbox->folder)) : NULL;
    if (!work || setsid() < 0 || chdir(work) || !source_texts_write(files, ".") ||
        !connect_streams(sandbox, report)) {
        (void)fprintf(report, "cannot prepare a folder in %s: %s\n", sandbox->folder,
                      strerror(errno));
        return false;
    }
    if (!limits->unconfined) add_bubblewrap(line, sandbox, work, is_trusted);
    add_environment(line, sandbox, work, is_trusted);
    // Set inside the sandbox, the limit on processes counts only its own.
    ADD(line, "prlimit", "--core=0",
        WORD(line, "--as=%" PRIu64, (uint64_t)limits->mebibytes << 20));
    if (!limits->unconfined) ADD(line, WORD(line, "--nproc=%u", limits->processes));
    ADD(line, WORD(line, "%s/warpstep", folder_inside(sandbox)));
    return true;
}

static void become(CommandLine *line, FILE *report) {
    arrput(line->words, NULL);
    // A file that the caller left open would be open in the sandbox too.
    for (int file = STDERR_FILENO + 1; file < FD_SETSIZE; file++) fcntl(file, F_SETFD, FD_CLOEXEC);
    execvp(line->words[0], (char *const *)line->words);
    (void)fprintf(report, "cannot run %s: %s\n", line->words[0], strerror(errno));
}

void sandbox_become(const Sandbox *sandbox, const SourceText *files, bool is_trusted,
                    FILE *report) {
    CommandLine line = {0};
    if (!prepare(&line, sandbox, files, is_trusted, report)) return;
    ADD(&line, "check", "--for-grader", "--time-limit", WORD(&line, "%u", sandbox->limits.seconds),
        WORD(&line, "%s/exercise", folder_inside(sandbox)), "--", files->path);
    become(&line, report);
}

static bool ask_for_version(void *sandbox, size_t index, FILE *report) {
    (void)index;
    CommandLine line = {0};
    if (!prepare(&line, sandbox, NULL, true, report)) return false;
    ADD(&line, "--version");
    become(&line, report);
    return false;
}

char *sandbox_try(const volatile sig_atomic_t *interrupt) {
    Sandbox sandbox = {.limits = {DEFAULT_SECONDS, DEFAULT_MEBIBYTES, DEFAULT_PROCESSES, false}};
    Loader loader = {0};
    char *failure = make_folder(&sandbox, &loader, NULL);
    if (!failure) {
        WorkResult result = pool_run_one(
            &(Pool){&sandbox, ask_for_version, .seconds = DEFAULT_SECONDS, .interrupt = interrupt});
        bool has_said_why = result.report && *result.report;
        if (!result.succeeded)
            failure = format_text("%s", has_said_why ? result.report : "it stopped without a word");
        arrfree(result.report);
    }
    sandbox_close(&sandbox);
    loader_free(&loader);
    return failure;
}

void sandbox_seal(void) {
#ifdef __linux__
    prctl(PR_SET_DUMPABLE, 0);
#endif
}
