// The host's end of the mailbox.
#include "sim/runtime/host/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

Link warpstep_link;
extern const int __warpstep_hip __attribute__((weak));

static pthread_mutex_t lock;

void warpstep_lock(void) { pthread_mutex_lock(&lock); }
void warpstep_unlock(void) { pthread_mutex_unlock(&lock); }

// A host function may tell the program that it has run through a condition variable, whose mutex it
// unlocks, or through a semaphore. These two stand before the C library's, to see that.
int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    static int (*_Atomic unlock)(pthread_mutex_t *);
    if (!unlock) unlock = __extension__(int (*)(pthread_mutex_t *)) dlsym(RTLD_NEXT, __func__);
    if (warpstep_link.is_called_back && mutex != &lock)
        warpstep_link.mailbox->callback_signalled = 1;
    return unlock(mutex);
}

int sem_post(sem_t *sem) {
    static int (*_Atomic post)(sem_t *);
    if (!post) post = __extension__(int (*)(sem_t *)) dlsym(RTLD_NEXT, __func__);
    if (warpstep_link.is_called_back) warpstep_link.mailbox->callback_signalled = 1;
    return post(sem);
}

static void make_lock(void) {
    pthread_mutexattr_t nesting;
    pthread_mutexattr_init(&nesting);
    pthread_mutexattr_settype(&nesting, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&lock, &nesting);
}

static void leave_device_to_parent(void) {
    warpstep_link.is_forked = true;
    warpstep_link.status = (Status){0};
    make_lock();
    close(DOORBELL);
}

bool warpstep_connect(void) {
    Mailbox *mailbox =
        mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, SHARED_FILE, 0);
    if (mailbox == MAP_FAILED) return false;
    fcntl(SHARED_FILE, F_SETFD, FD_CLOEXEC);
    fcntl(DOORBELL, F_SETFD, FD_CLOEXEC);
    warpstep_link.mailbox = mailbox;
    if (mailbox->wants_lines) (void)setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    make_lock();
    pthread_atfork(NULL, NULL, leave_device_to_parent);
    return true;
}

static void let_device_move(Mailbox *mailbox) {
    pass_turn(mailbox, SIDE_DEVICE, DOORBELL);
    for (bool arrived = turn_comes_soon(mailbox, SIDE_HOST, sched_getcpu()); !arrived;
         arrived = mailbox->turn == SIDE_HOST) {
        char rings[64];
        // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): other threads must wait too
        ssize_t count = read(DOORBELL, rings, sizeof rings);
        if (count == 0 || (count < 0 && errno != EINTR)) _exit(EXIT_FAILURE);
    }
    mailbox->is_asleep[SIDE_HOST] = false;
    warpstep_link.status = mailbox->status;
    warpstep_link.turns++;
}

static bool run_upcall(Mailbox *mailbox, Upcall upcall, Caller caller) {
    void *pointer = (void *)upcall.address;
    switch (upcall.kind) {
    case UPCALL_NONE: break;
    case UPCALL_READ: memcpy(mailbox->window, pointer, upcall.size); break;
    case UPCALL_WRITE:
        memcpy(pointer, mailbox->window, upcall.size);
        warpstep_untrack(upcall.address, upcall.size);
        if (upcall.number)
            warpstep_track(upcall.address, mailbox->definedness, upcall.size,
                           (uint32_t)upcall.number, caller);
        break;
    case UPCALL_PRINT:
        (void)fwrite(mailbox->window, 1, upcall.size, stdout);
        warpstep_link.has_printed = true;
        break;
    case UPCALL_MAP: return warpstep_map(upcall.address, upcall.size, upcall.number);
    case UPCALL_UNMAP: warpstep_unmap(upcall.address); break;
    case UPCALL_WATCH: warpstep_watch(upcall.address, upcall.size, upcall.number); break;
    case UPCALL_UNWATCH: warpstep_unwatch(upcall.address); break;
    case UPCALL_CALL_BACK:
        warpstep_link.is_called_back = true;
        warpstep_call_back(upcall.address);
        mailbox->callback_signalled |= warpstep_has_other_threads();
        warpstep_link.is_called_back = false;
        break;
    }
    return true;
}

Answer warpstep_exchange(Request *request, Caller caller) {
    if (warpstep_link.is_forked) return (Answer){.error = cudaErrorInitializationError};
    int program_errno = errno;
    // A graph's node keeps the name and the line of the call that made it.
    if (!request->name[0]) {
        request->callers = warpstep_callers(caller);
        strncpy(request->name, caller.name, sizeof request->name - 1);
    }
    request->uses_hip = &__warpstep_hip != NULL;

    warpstep_lock();
    Mailbox *mailbox = warpstep_link.mailbox;
    mailbox->request = *request;
    if (request->call == CALL_LAUNCH) warpstep_note_launch();
    for (let_device_move(mailbox); mailbox->upcall.kind != UPCALL_NONE; let_device_move(mailbox)) {
        mailbox->request.succeeded = run_upcall(mailbox, mailbox->upcall, caller);
        mailbox->request.call = CALL_UPCALL_DONE;
    }
    Answer answer = mailbox->answer;
    if (warpstep_link.status.has_moved) warpstep_note_progress();
    warpstep_unlock();
    errno = program_errno;
    return answer;
}

void warpstep_put_text(const char *text) {
    (void)snprintf((char *)warpstep_link.mailbox->window, WINDOW_BYTES, "%s", text);
}

bool warpstep_has_other_threads(void) {
    // A folder has two links of its own, and one for each folder within it.
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink > 3;
}
