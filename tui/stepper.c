// The stepper's life, and what it does when no key is pressed.
#include "tui/state.h"

enum { WATCH_FILES_MS = 250, DEFAULT_SPEED = 2 };

static const int PAUSES_MS[] = {4000, 2000, 1000, 500, 250, 100, 30};

Stepper *stepper_create(Debugger *debugger, bool is_embedded) {
    Stepper stepper = {.debugger = debugger, .is_embedded = is_embedded, .speed = DEFAULT_SPEED};
    return duplicate(&stepper, sizeof stepper);
}

Stepper *stepper_open(const StepperOptions *options, char **error) {
    Debugger *debugger = debugger_open(
        &(DebuggerOptions){.compile = options->compile, .record = options->record}, error);
    return debugger ? stepper_create(debugger, options->is_embedded) : NULL;
}

void stepper_close(Stepper *stepper) {
    if (!stepper) return;
    debugger_close(stepper->debugger);
    arrfree(stepper->hotspots);
    arrfree(stepper->prompt);
    free(stepper);
}

Recording *stepper_recording(Stepper *stepper) { return stepper->debugger->recording; }
const Scene *stepper_scene(const Stepper *stepper) { return &stepper->debugger->scene; }
bool stepper_is_prompting(const Stepper *stepper) { return stepper->question; }
void stepper_go(Stepper *stepper, Position position) { debugger_go(stepper->debugger, position); }

char *stepper_go_to(Stepper *stepper, const char *place) {
    return debugger_go_to(stepper->debugger, place);
}

void show_view(Stepper *stepper, View view) {
    stepper->view = view;
    stepper->scroll = 0;
}

void follow_topic(Stepper *stepper) {
    static const View VIEW_OF[] = {[TOPIC_CELL] = VIEW_THREADS,
                                   [TOPIC_ROW] = VIEW_THREADS,
                                   [TOPIC_EXCHANGE] = VIEW_LANES,
                                   [TOPIC_ATOMIC] = VIEW_ATOMICS,
                                   [TOPIC_FINDINGS] = VIEW_FINDINGS};
    Topic topic = stepper->debugger->topic;
    bool is_shown = topic == TOPIC_CELL && stepper->view == VIEW_MATRICES;
    if (topic != TOPIC_NONE && !is_shown) show_view(stepper, VIEW_OF[topic]);
    stepper->debugger->topic = TOPIC_NONE;
}

void change_speed(Stepper *stepper, Direction direction) {
    if (stepper->speed + direction < COUNT_OF(PAUSES_MS)) stepper->speed += direction;
    set_notice(stepper->debugger, "Playing takes a step every %g s.",
               PAUSES_MS[stepper->speed] / 1000.0);
}

int stepper_patience_ms(const Stepper *stepper) {
    return stepper->is_playing ? PAUSES_MS[stepper->speed] : WATCH_FILES_MS;
}

bool stepper_idle(Stepper *stepper) {
    Debugger *debugger = stepper->debugger;
    if (sources_were_saved(debugger->sources)) {
        arrfree(stepper->hotspots); // they point into the old run
        debugger_reload(debugger);
        return true;
    }
    if (!stepper->is_playing) return false;
    clear_notice(debugger);
    Stride stride = SMALLER(debugger->stride, BY_BARRIER);
    stepper->is_playing = debugger_step(debugger, stride, FORWARDS) && !current_finding(debugger);
    return true;
}
