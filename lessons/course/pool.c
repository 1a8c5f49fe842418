#include "lessons/course/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100, MAX_REPORT_BYTES = 1 << 28 };

typedef struct {
    size_t index;
    pid_t process;
    int pipe;
    time_t started;
    WorkResult result;
} Worker;

static time_t seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

static bool start_worker(const Pool *pool, Worker *worker) {
    int ends[2];
    if (pipe(ends)) return false;
    for (int i = 0; i < 2; i++) fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    (void)fflush(NULL);
    worker->process = fork();
    if (worker->process == 0) {
        close(ends[0]);
        FILE *report = fdopen(ends[1], "wb");
        bool succeeded = report && pool->work(pool->context, worker->index, report);
        _exit(report && !fclose(report) && succeeded ? 0 : 1);
    }
    close(ends[1]);
    if (worker->process < 0) close(ends[0]);
    worker->pipe = ends[0];
    worker->started = seconds_now();
    return worker->process > 0;
}

static void reap_worker(Worker *worker) {
    int status = 0;
    close(worker->pipe);
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR) {
    }
    kill(-worker->process, SIGKILL); // whatever is left, if it made a group of its own
    worker->result.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    worker->result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

// Returns whether the job is over.
static bool serve_worker(const Pool *pool, Worker *worker, bool readable) {
    char chunk[1 << 16];
    ssize_t size = readable ? read(worker->pipe, chunk, sizeof chunk) : -1;
    if (size == 0) return true;
    if (size > 0) append_bytes(&worker->result.report, chunk, size);
    worker->result.timed_out = pool->seconds && seconds_now() - worker->started > pool->seconds;
    if (!worker->result.timed_out && arrlen(worker->result.report) < MAX_REPORT_BYTES) return false;
    kill(worker->process, SIGKILL);
    return true;
}

static void report_worker(const Pool *pool, Worker *worker) {
    append_bytes(&worker->result.report, "", 0);
    pool->done(pool->context, worker->index, &worker->result);
    arrfree(worker->result.report);
}

static bool is_interrupted(const Pool *pool) { return pool->interrupt && *pool->interrupt; }

bool pool_run(const Pool *pool, size_t count) {
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    size_t at_once = pool->at_once ? pool->at_once : (size_t)LARGER(processors, 1);
    Worker *workers = allocate(at_once, sizeof *workers);
    struct pollfd *pipes = allocate(at_once, sizeof *pipes);
    size_t running = 0;
    for (size_t next = 0; (next < count || running) && !is_interrupted(pool);) {
        while (next < count && running < at_once) {
            workers[running] = (Worker){.index = next++};
            if (start_worker(pool, &workers[running]))
                running++;
            else
                report_worker(pool, &workers[running]);
        }
        for (size_t i = 0; i < running; i++) pipes[i] = (struct pollfd){workers[i].pipe, POLLIN, 0};
        poll(pipes, running, POLL_MILLISECONDS);
        for (size_t i = running; i-- > 0 && !is_interrupted(pool);) {
            if (!serve_worker(pool, &workers[i], pipes[i].revents)) continue;
            reap_worker(&workers[i]);
            report_worker(pool, &workers[i]);
            workers[i] = workers[--running];
        }
    }
    for (size_t i = 0; i < running; i++) {
        kill(workers[i].process, SIGKILL);
        reap_worker(&workers[i]);
        arrfree(workers[i].result.report);
    }
    free(pipes);
    free(workers);
    return !is_interrupted(pool);
}

typedef struct {
    const Pool *pool;
    WorkResult result;
} LoneJob;

static bool work_alone(void *context, size_t index, FILE *report) {
    const Pool *pool = ((LoneJob *)context)->pool;
    return pool->work(pool->context, index, report);
}

static void keep_result(void *context, size_t index, WorkResult *result) {
    (void)index;
    ((LoneJob *)context)->result = *result;
    result->report = NULL;
}

WorkResult pool_run_one(const Pool *pool) {
    LoneJob job = {.pool = pool};
    pool_run(&(Pool){&job, work_alone, keep_result, 1, pool->seconds, pool->interrupt}, 1);
    append_bytes(&job.result.report, "", 0);
    return job.result;
}
