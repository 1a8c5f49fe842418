#include "tui/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double SECONDS_BETWEEN_DRAWS = 0.15;

static void draw_bar(Terminal *terminal, const char *text, double fraction) {
    Canvas canvas = terminal_canvas(terminal);
    int last_row = canvas.height - 1;
    canvas.height = 1;
    area_put(canvas_area(&canvas), 1, 0, STYLE_STRONG, text);
    area_restyle(canvas_area(&canvas), 0, 0, (int)(fraction * canvas.width), STYLE_SELECTED);
    terminal_show_from(terminal, &canvas, last_row);
    canvas_free(&canvas);
}

void report_progress(void *context, const char *activity, double fraction) {
    ProgressBar *bar = context;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
    if (bar->due == 0) bar->due = now + SECONDS_BETWEEN_DRAWS;
    // Compiling reports only once, as it starts.
    if (now < bar->due && !(fraction < 0 && bar->terminal)) return;
    bar->due = now + SECONDS_BETWEEN_DRAWS;
    char *text = fraction < 0 ? format_text("%s (Ctrl-C stops it)", activity)
                              : format_text("%.48s: %d%% (Ctrl-C stops it)", activity,
                                            (int)(100 * fraction));
    if (bar->terminal)
        draw_bar(bar->terminal, text, fraction);
    else if (isatty(STDERR_FILENO))
        bar->is_drawn = fprintf(stderr, "\r%-72s", text) > 0;
    free(text);
}

void progress_bar_clear(ProgressBar *bar) {
    if (bar->is_drawn) (void)fprintf(stderr, "\r%72s\r", "");
    *bar = (ProgressBar){.terminal = bar->terminal};
}
