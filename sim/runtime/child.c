// The program's process: starting it, taking turns with it, and leaving nothing of it behind.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memfd_create
#include "sim/runtime/runtime.h"

#include "sim/runtime/start.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GLANCE_MS = 50, FIRST_SPARE_FILE = 10 };

static void close_file(int *file) {
    if (*file >= 0) close(*file);
    *file = -1;
}

static void set_limit(int resource, rlim_t soft, rlim_t hard) {
    setrlimit(resource, &(struct rlimit){soft, hard});
}

static void set_start_variable(const Program *program) {
    char *text = NULL;
    append_text(&text, "%zu\n%d", sizeof(Mailbox), program->has_plain_code);
    for (size_t i = 0; i < arrlenu(program->images); i++)
        append_text(&text, "\n%s", program->images[i]);
    setenv(START_VARIABLE, text, true);
    arrfree(text);
}

static bool redirect(const char *path, int flags, int stream) {
    if (!path) return true;
    int file = open(path, flags, 0666);
    return file >= 0 && dup2(file, stream) >= 0;
}

static _Noreturn void become_program(const Session *session, int doorbell, int output) {
    const SessionOptions *options = &session->options;
    if (session->child.leads_group) setpgid(0, 0);
    // Out of the way first, since any of them may have the number that another is to get.
    int shared_file = fcntl(session->child.shared_file, F_DUPFD, FIRST_SPARE_FILE);
    doorbell = fcntl(doorbell, F_DUPFD, FIRST_SPARE_FILE);
    if (output >= 0) {
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
    }
    int nothing = options->no_input ? open("/dev/null", O_RDONLY) : -1;
    if (nothing >= 0) dup2(nothing, STDIN_FILENO);
    bool is_ready = (!options->folder || !chdir(options->folder)) &&
                    redirect(options->input_file, O_RDONLY, STDIN_FILENO) &&
                    redirect(options->errors_file, O_WRONLY | O_CREAT | O_TRUNC, STDERR_FILENO);
    if (!is_ready) {
        session->child.mailbox->start_error = errno;
        _exit(EXIT_FAILURE);
    }
    if (shared_file >= 0) dup2(shared_file, SHARED_FILE);
    if (doorbell >= 0) dup2(doorbell, DOORBELL);
    // closefrom() would need glibc 2.34, which is newer than many a cluster's.
    for (int file = DOORBELL + 1; file < FD_SETSIZE; file++) close(file);

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)signal(SIGPIPE, SIG_DFL);
    set_limit(RLIMIT_CORE, 0, 0);
    if (options->max_host_seconds)
        set_limit(RLIMIT_CPU, options->max_host_seconds, (rlim_t)options->max_host_seconds + 1);
    if (options->max_host_memory)
        set_limit(RLIMIT_AS, options->max_host_memory, options->max_host_memory);

    set_start_variable(options->program);
    const char *const name_only[] = {options->program->executable, NULL};
    execv(options->program->executable,
          (char *const *)(options->arguments ? options->arguments : name_only));
    session->child.mailbox->start_error = errno;
    _exit(EXIT_FAILURE);
}

// Unlike a POSIX shared memory object, this file does not count against a container's small
// /dev/shm, and it can be sealed so that the program cannot cut it short under us.
static bool make_mailbox(Session *session) {
    Child *child = &session->child;
    child->shared_file = memfd_create("warpstep", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    child->file_size = shared_span(sizeof(Mailbox));
    if (child->shared_file < 0 || ftruncate(child->shared_file, (off_t)child->file_size) ||
        fcntl(child->shared_file, F_ADD_SEALS, F_SEAL_SHRINK))
        return false;
    Mailbox *mailbox =
        mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, child->shared_file, 0);
    if (mailbox == MAP_FAILED) return false;
    mailbox->warp_size = session->machine->options.warp_size;
    mailbox->patience_ms = session->options.patience_ms;
    mailbox->wants_lines = session->options.hooks.output != NULL;
    mailbox->max_memory = session->options.max_memory;
    child->mailbox = mailbox;
    return true;
}

bool child_start(Session *session) {
    Child *child = &session->child;
    *child = (Child){.process = -1, .shared_file = -1};
    // Its own process group can be killed as a whole, but could not read from the terminal.
    child->leads_group = session->options.no_input || !isatty(STDIN_FILENO);
    int bells[2] = {-1, -1}, pipe_ends[2] = {-1, -1};
    if (make_mailbox(session) && !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, bells) &&
        (!session->options.capture_output || !pipe2(pipe_ends, O_CLOEXEC)))
        child->process = fork();
    if (child->process == 0) become_program(session, bells[1], pipe_ends[1]);
    int failure = errno;
    child->doorbell = bells[0];
    child->output = pipe_ends[0];
    close_file(&bells[1]);
    close_file(&pipe_ends[1]);
    if (child->output >= 0) fcntl(child->output, F_SETFL, O_NONBLOCK);
    if (child->process > 0 && child->leads_group) setpgid(child->process, child->process);
    errno = failure;
    return child->process > 0;
}

// Takes at most what a pipe can hold, so that a program that never stops printing cannot keep us.
void child_collect_output(Session *session) {
    char bytes[1 << 16];
    if (session->child.output < 0) return;
    ssize_t count = read(session->child.output, bytes, sizeof bytes);
    if (count == 0) close_file(&session->child.output);
    if (count <= 0) return;
    size_t kept = SMALLER((size_t)count, session->options.max_output - arrlenu(session->captured));
    session->outcome.output_dropped += (size_t)count - kept;
    append_bytes(&session->captured, bytes, kept);
    const SessionHooks *hooks = &session->options.hooks;
    if (kept && hooks->output) hooks->output(hooks->context, bytes, kept);
}

static bool has_ended(const Child *child) {
    // It is not reaped yet, so that its number cannot go to another process before child_end.
    siginfo_t details = {0};
    return waitid(P_PID, (id_t)child->process, &details, WEXITED | WNOHANG | WNOWAIT) ||
           details.si_pid;
}

static void sleep_until_news(Session *session) {
    Child *child = &session->child;
    struct pollfd files[] = {{child->doorbell, POLLIN, 0}, {child->output, POLLIN, 0}};
    // A closed doorbell nearly always means that the process is ending.
    poll(files, COUNT_OF(files), child->doorbell < 0 ? 1 : GLANCE_MS);
    if (files[1].revents) child_collect_output(session);
    char rings[64];
    if (!files[0].revents)
        child->is_gone = has_ended(child);
    else if (read(child->doorbell, rings, sizeof rings) <= 0)
        close_file(&child->doorbell);
}

bool child_take_turns(Session *session) {
    Child *child = &session->child;
    Mailbox *mailbox = child->mailbox;
    if (child->is_gone || must_end(session)) return false;
    // The host has the very first turn without being given it, and may have used it already.
    if (session->call_name) {
        mailbox->status = (Status){
            .is_busy = arrlen(session->pending) > 0,
            .has_moved = session->has_moved,
            .wants_log = session->options.report_all_accesses || !host_has_waited_for_all(session),

        };
        pass_turn(mailbox, SIDE_HOST, child->doorbell);
    }
    for (bool arrived = turn_comes_soon(mailbox, SIDE_DEVICE, sched_getcpu()); !arrived;
         arrived = mailbox->turn == SIDE_DEVICE) {
        sleep_until_news(session);
        if (must_end(session) || child->is_gone) return false;
    }
    mailbox->is_asleep[SIDE_DEVICE] = false;
    read_access_log(session);
    return true;
}

bool child_run_upcall(Session *session, Upcall upcall) {
    Mailbox *mailbox = session->child.mailbox;
    mailbox->upcall = upcall;
    while (child_take_turns(session)) {
        if (mailbox->request.call == CALL_UPCALL_DONE) return mailbox->request.succeeded != 0;
        // A host function has filled the log, or failed in a call: nothing else is served here.
        mailbox->upcall.kind = UPCALL_NONE;
        mailbox->answer = (Answer){.error = cudaErrorNotPermitted};
    }
    return false;
}

bool child_read(Session *session, uint64_t address, uint8_t *bytes, uint64_t size) {
    for (uint64_t done = 0; done < size; done += WINDOW_BYTES) {
        uint64_t part = SMALLER(size - done, WINDOW_BYTES);
        if (!child_run_upcall(session, (Upcall){UPCALL_READ, address + done, part, 0}))
            return false;
        memcpy(bytes + done, session->child.mailbox->window, part);
    }
    return true;
}

bool child_write(Session *session, uint64_t address, const uint8_t *bytes, uint64_t size,
                 const uint8_t *definedness, uint32_t copy) {
    Mailbox *mailbox = session->child.mailbox;
    for (uint64_t done = 0; done < size; done += WINDOW_BYTES) {
        uint64_t part = SMALLER(size - done, WINDOW_BYTES);
        memcpy(mailbox->window, bytes + done, part);
        if (copy) memcpy(mailbox->definedness, definedness + done, part);
        if (!child_run_upcall(session, (Upcall){UPCALL_WRITE, address + done, part, copy}))
            return false;
    }
    return true;
}

char *child_text(const Session *session) {
    const char *window = (const char *)session->child.mailbox->window;
    return format_text("%.*s", WINDOW_BYTES, window);
}

// Its own handler for this signal notes the place, and writes out what it has printed.
Site child_stop(Session *session) {
    enum { PATIENCE_MS = 100 };
    Child *child = &session->child;
    kill(child->process, SIGXCPU);
    for (int waited = 0; waited < PATIENCE_MS && !has_ended(child); waited++) poll(NULL, 0, 1);
    return host_site(session, child->mailbox->crash_callers);
}

int child_end(Session *session) {
    Child *child = &session->child;
    if (child->leads_group) kill(-child->process, SIGKILL);
    kill(child->process, SIGKILL);
    int status = 0;
    while (waitpid(child->process, &status, 0) < 0 && errno == EINTR) continue;
    child->is_gone = true;
    child_collect_output(session);
    close_file(&child->output);
    close_file(&child->doorbell);
    return status;
}

void child_free(Child *child) {
    close_file(&child->output);
    close_file(&child->doorbell);
    close_file(&child->shared_file);
    if (child->mailbox) munmap(child->mailbox, sizeof *child->mailbox);
}
