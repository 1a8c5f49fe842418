// The program writes to the same terminal whenever it likes. So the last row is taken out of the
// region that scrolls, where the program's output can neither overwrite the line nor carry it off.
#include "cli/progress.h"

#include "sim/process.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define SCROLL_ROWS_UP_TO "\033[1;%ur"
#define SCROLL_ALL_ROWS "\033[r"
#define CLEAR_ROW "\033[%u;1H\033[2K"
#define MAKE_ROOM "\033D\033M" // down a row, scrolling if need be, and up again

enum { TICK_NANOSECONDS = 200 * 1000 * 1000, FEWEST_ROWS = 3 };
static const double QUIET_SECONDS = 1, SHORT_SECONDS = 0.5;

struct ProgressLine {
    pthread_t thread;
    unsigned row; // that it has taken, or 0
    double started;

    pthread_mutex_t lock; // of the rest
    pthread_cond_t stopped;
    bool is_stopped;
    const Launch *launch; // NULL while the host runs
    double launch_started;
    uint64_t launches;
};

void progress_line_note(ProgressLine *line, const Launch *launch) {
    if (!line) return;
    pthread_mutex_lock(&line->lock);
    line->launch = launch;
    line->launch_started = monotonic_seconds();
    line->launches += launch && !launch->blocks_started;
    pthread_mutex_unlock(&line->lock);
}

static void append_activity(char **text, const ProgressLine *line) {
    const Launch *launch = line->launch;
    double now = monotonic_seconds(), taken = now - line->launch_started;
    append_text(text, "warpstep: %.0f s, ", now - line->started);
    if (!launch) {
        append_text(text, "host code, after %" PRIu64 " launch%s", line->launches,
                    line->launches == 1 ? "" : "es");
        return;
    }
    uint64_t blocks = extent_volume(launch->config.grid);
    uint64_t done = LARGER(__atomic_load_n(&launch->blocks_started, __ATOMIC_RELAXED), 1) - 1;
    append_text(text, "launch %" PRIu64 ", %.*s: %" PRIu64 " of %" PRIu64 " blocks done",
                line->launches, (int)strcspn(launch->config.kernel->name, "<"),
                launch->config.kernel->name, done, blocks);
    if (done && taken > SHORT_SECONDS)
        append_text(text, ", about %.0f s left", taken * (double)(blocks - done) / (double)done);
}

static void give_row_back(char **text, ProgressLine *line) {
    if (line->row)
        append_text(text, SAVE_CURSOR SCROLL_ALL_ROWS CLEAR_ROW RESTORE_CURSOR, line->row);
    line->row = 0;
}

static void send_text(char *text) {
    if (text) (void)!write(STDERR_FILENO, text, arrlenu(text));
    arrfree(text);
}

static void draw(ProgressLine *line) {
    struct winsize size = {0};
    char *text = NULL, *activity = NULL;
    bool has_terminal = tcgetpgrp(STDERR_FILENO) == getpgrp() &&
                        !ioctl(STDERR_FILENO, TIOCGWINSZ, &size) && size.ws_row >= FEWEST_ROWS;
    if (!has_terminal) return;
    if (size.ws_row != line->row) {
        append_text(&text, SAVE_CURSOR SCROLL_ALL_ROWS RESTORE_CURSOR "\033[J" MAKE_ROOM);
        line->row = size.ws_row;
    }
    append_activity(&activity, line);
    append_text(&text, SAVE_CURSOR SCROLL_ROWS_UP_TO CLEAR_ROW "%.*s" RESTORE_CURSOR, line->row - 1,
                line->row, size.ws_col - 1, activity);
    arrfree(activity);
    send_text(text);
}

static void *keep_drawing(void *context) {
    ProgressLine *line = context;
    pthread_mutex_lock(&line->lock);
    while (!line->is_stopped) {
        if (monotonic_seconds() - line->started >= QUIET_SECONDS) draw(line);
        struct timespec next;
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_nsec += TICK_NANOSECONDS;
        next =
            (struct timespec){next.tv_sec + next.tv_nsec / 1000000000, next.tv_nsec % 1000000000};
        pthread_cond_timedwait(&line->stopped, &line->lock, &next);
    }
    pthread_mutex_unlock(&line->lock);
    return NULL;
}

ProgressLine *progress_line_start(void) {
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || !terminal || !strcmp(terminal, "dumb")) return NULL;
    ProgressLine *line = allocate(1, sizeof *line);
    line->started = monotonic_seconds();
    pthread_mutex_init(&line->lock, NULL);
    pthread_cond_init(&line->stopped, NULL);
    if (!start_thread(&line->thread, keep_drawing, line)) {
        free(line);
        return NULL;
    }
    return line;
}

void progress_line_stop(ProgressLine *line) {
    if (!line) return;
    pthread_mutex_lock(&line->lock);
    line->is_stopped = true;
    pthread_cond_signal(&line->stopped);
    pthread_mutex_unlock(&line->lock);
    pthread_join(line->thread, NULL);
    char *text = NULL;
    give_row_back(&text, line);
    send_text(text);
    pthread_cond_destroy(&line->stopped);
    pthread_mutex_destroy(&line->lock);
    free(line);
}
