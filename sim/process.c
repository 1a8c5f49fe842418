#include "sim/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef posix_spawn_file_actions_t Actions;

static pid_t spawn(const char *const *arguments, Actions *actions) {
    pid_t process;
    int failure =
        posix_spawnp(&process, arguments[0], actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(actions);
    errno = failure;
    return failure ? -1 : process;
}

static void redirect(Actions *actions, int stream, const char *path) {
    int mode = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
    if (path) posix_spawn_file_actions_addopen(actions, stream, path, mode, 0666);
}

pid_t process_start(const char *const *arguments, Streams streams) {
    Actions actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, STDIN_FILENO, streams.input);
    redirect(&actions, STDOUT_FILENO, streams.output);
    if (streams.errors && streams.errors == streams.output)
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    else
        redirect(&actions, STDERR_FILENO, streams.errors);
    return spawn(arguments, &actions);
}

int process_wait_unless(pid_t process, const volatile sig_atomic_t *interrupt) {
    if (process < 0) return -1;
    for (int status;;) {
        if (interrupt && *interrupt) kill(process, SIGTERM);
        if (waitpid(process, &status, 0) >= 0)
            return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        if (errno != EINTR) return -1;
    }
}

int process_wait(pid_t process) { return process_wait_unless(process, NULL); }

bool start_thread(pthread_t *thread, void *(*function)(void *), void *context) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool has_started = !pthread_create(thread, NULL, function, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}

char *find_program(const char *command) {
    if (strchr(command, '/')) return access(command, X_OK) ? NULL : format_text("%s", command);
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/usr/bin:/bin"; *folders; folders += *folders == ':') {
        int length = (int)strcspn(folders, ":");
        char *path = format_text("%.*s/%s", length, folders, command);
        if (!access(path, X_OK)) return path;
        free(path);
        folders += length;
    }
    return NULL;
}

int process_capture(const char *const *arguments, char **output) {
    int ends[2];
    if (pipe(ends)) {
        *output = format_text("%s", strerror(errno));
        return -1;
    }
    Actions actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, STDIN_FILENO, "/dev/null");
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    posix_spawn_file_actions_addclose(&actions, ends[0]);
    posix_spawn_file_actions_addclose(&actions, ends[1]);
    pid_t process = spawn(arguments, &actions);

    char *text = NULL, chunk[4096];
    append_text(&text, "%s", process < 0 ? strerror(errno) : "");
    close(ends[1]);
    for (ssize_t size; (size = read(ends[0], chunk, sizeof chunk)) != 0;) {
        if (size > 0) append_bytes(&text, chunk, size);
        if (size < 0 && errno != EINTR) break;
    }
    close(ends[0]);
    *output = duplicate(text, arrlenu(text) + 1);
    arrfree(text);
    return process_wait(process);
}

void append_shell_word(char **text, const char *word) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@";
    const char *quote = *word && !word[strspn(word, PLAIN)] ? "" : "'";
    append_text(text, "%s", quote);
    for (; *word; word++) {
        if (*word == '\'')
            append_text(text, "'\\''");
        else
            append_bytes(text, word, 1);
    }
    append_text(text, "%s", quote);
}
