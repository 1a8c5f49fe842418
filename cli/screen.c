#include "cli/screen.h"

#include <stdio.h>

enum { LARGEST_SCREEN = 1000 };

const Option SCREEN_OPTIONS[] = {
    {"keys", 0, "KEYS", .help = "press these keys and print the screen, with no terminal"},
    {"size", 0, "COLSxROWS", .help = "print a screen of this size (default 80x24)"},
    {0},
};

static bool is_scripted(const Invocation *invocation) {
    return option_given(invocation, "keys") || option_given(invocation, "size");
}

const char *display_obstacle(const Invocation *invocation) {
    return is_scripted(invocation) ? NULL : terminal_obstacle();
}

void display_end_job(Display *display) {
    progress_bar_clear(&display->bar);
    if (*display->interrupt == SIGINT) *display->interrupt = 0;
}

// Returns a key, or INPUT_NOTHING if it is time to draw again.
static Input await_input(Display *display, const Application *application) {
    for (;;) {
        Input input =
            terminal_read(display->bar.terminal, application->patience_ms(application->context));
        if (*display->interrupt) return (Input){.key = INPUT_CLOSED};
        if (input.key != INPUT_NOTHING || application->idle(application->context)) return input;
    }
}

static bool interact(Display *display, const Application *application) {
    display->bar.terminal = terminal_open();
    if (!display->bar.terminal) return !complain("cannot use this terminal: try `warpstep show`");
    while (display->bar.terminal && !*display->interrupt) {
        Canvas canvas = terminal_canvas(display->bar.terminal);
        application->draw(application->context, canvas_area(&canvas));
        terminal_show(display->bar.terminal, &canvas);
        canvas_free(&canvas);
        Input input = await_input(display, application);
        if (input.key == INPUT_CLOSED) break;
        if (input.key != INPUT_NOTHING && !application->input(application->context, input)) break;
        display_end_job(display);
    }
    if (display->bar.terminal) terminal_close(display->bar.terminal);
    display->bar.terminal = NULL;
    return true;
}

static bool follow_script(const Application *application, const char *script, const char *size) {
    char *end = NULL;
    long width = size ? strtol(size, &end, 10) : 80;
    long height = !size ? 24 : *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if ((end && *end) || SMALLER(width, height) < 1 || LARGER(width, height) > LARGEST_SCREEN)
        return !complain("--size takes columns and rows up to 1000, such as 80x24, not '%s'", size);

    bool ascii_only = canvas_set_locale(), has_more = true;
    while (has_more) {
        if (!application->patience_ms(application->context))
            application->idle(application->context);
        Canvas canvas = canvas_create((int)width, (int)height, ascii_only);
        application->draw(application->context, canvas_area(&canvas));
        Input input;
        has_more = script_read(&script, &input);
        if (has_more && input.key != INPUT_NOTHING &&
            !application->input(application->context, input))
            script = "";
        if (has_more ? input.key == INPUT_NOTHING : !*script) {
            char *text = canvas_text(&canvas);
            printf("%s%s", text, has_more ? "\n" : "");
            arrfree(text);
        }
        canvas_free(&canvas);
    }
    return !*script || !complain("--keys: no key is called %s", script);
}

bool display_run(Display *display, const Invocation *invocation, const Application *application) {
    const char *script = option_text(invocation, "keys");
    if (!is_scripted(invocation)) return interact(display, application);
    return follow_script(application, script ? script : "", option_text(invocation, "size"));
}
