// Sends a key or a click to the prompt, the help, a command, the cursor or a view.
#include "tui/table.h"

enum { PAGE_ROWS = 10, WHEEL_ROWS = 3 };

static void edit_prompt(Stepper *stepper, int key) {
    size_t length = arrlenu(stepper->prompt);
    if (key == INPUT_BACKSPACE && length > 0) {
        arrsetlen(stepper->prompt, length - 1);
        stepper->prompt[length - 1] = '\0';
    } else if (key >= ' ' && key < INPUT_BACKSPACE) {
        append_text(&stepper->prompt, "%c", key);
    }
    stepper->is_prompting = key != INPUT_ENTER && key != INPUT_ESCAPE;
    char *error = key == INPUT_ENTER && length > 0 ? stepper_go_to(stepper, stepper->prompt) : NULL;
    if (error) set_notice(stepper, "Cannot go there: %s.", error);
    free(error);
}

static void click(Stepper *stepper, Hotspot spot) {
    Recording *recording = stepper->recording;
    Position at = stepper->scene.position;
    switch (spot.kind) {
    case SPOT_CURSOR: stepper->cursor = spot.cursor; break;
    case SPOT_VIEW: show_view(stepper, (View)spot.number); break;
    case SPOT_FINDING: go_to_finding(stepper, spot.number); break;
    case SPOT_LAUNCH: stepper_go(stepper, launch_start_position(recording, spot.number)); break;
    case SPOT_BLOCK:
        stepper_go(stepper, block_start_position(recording, at.launch, spot.number));
        break;
    case SPOT_BARRIER:
        barrier_position(recording, at.launch, at.block, spot.number, &at);
        stepper_go(stepper, at);
        break;
    case SPOT_LINE:
        if (!stepper->line_cursor.file) stepper->line_cursor = current_place(stepper);
        stepper->line_cursor.line = (int)spot.number;
        run_command(stepper, 'x');
        break;
    }
}

static bool scroll(Stepper *stepper, int key) {
    switch (key) {
    case INPUT_UP: stepper->scroll--; break;
    case INPUT_DOWN: stepper->scroll++; break;
    case INPUT_WHEEL_UP: stepper->scroll -= WHEEL_ROWS; break;
    case INPUT_WHEEL_DOWN: stepper->scroll += WHEEL_ROWS; break;
    case INPUT_PAGE_UP: stepper->scroll -= PAGE_ROWS; break;
    case INPUT_PAGE_DOWN: stepper->scroll += PAGE_ROWS; break;
    case INPUT_HOME: stepper->scroll = 0; break;
    case INPUT_END: stepper->scroll = INT32_MAX / 2; break;
    default: return false;
    }
    stepper->scroll = LARGER(stepper->scroll, 0);
    return true;
}

static bool use_pointer(Stepper *stepper, Input input) {
    bool is_wheel = input.key == INPUT_WHEEL_UP || input.key == INPUT_WHEEL_DOWN;
    if (is_wheel && area_contains(stepper->source_area, input.x, input.y)) {
        run_command(stepper, input.key == INPUT_WHEEL_DOWN ? 'j' : 'k');
        return true;
    }
    if (input.key != INPUT_CLICK) {
        if (stepper->view != VIEW_THREADS && scroll(stepper, input.key)) return true;
        return move_cursor(stepper, input.key);
    }
    for (ptrdiff_t i = 0; i < arrlen(stepper->hotspots); i++) {
        if (!area_contains(stepper->hotspots[i].area, input.x, input.y)) continue;
        click(stepper, stepper->hotspots[i]);
        return true;
    }
    return false;
}

static bool use_input(Stepper *stepper, Input input) {
    if (run_command(stepper, input.key)) return true;
    if (input.key >= '1' && input.key < '1' + VIEW_COUNT) {
        show_view(stepper, (View)(input.key - '1'));
    } else if (input.key == '?') {
        stepper->shows_help = true;
        stepper->scroll = 0;
    } else if (input.key == INPUT_ESCAPE) {
        stepper->cursor.kind = CURSOR_NONE;
        stepper->line_cursor = (Place){0};
    } else {
        return use_pointer(stepper, input);
    }
    return true;
}

InputResult stepper_input(Stepper *stepper, Input input) {
    if (input.key == 0 || input.key == INPUT_NOTHING || input.key == INPUT_RESIZE)
        return INPUT_IGNORED;
    free(stepper->notice);
    stepper->notice = NULL;
    if (stepper->is_prompting) {
        edit_prompt(stepper, input.key);
    } else if (stepper->shows_help) {
        stepper->shows_help = scroll(stepper, input.key);
        if (!stepper->shows_help) stepper->scroll = 0;
    } else if (input.key == 'q') {
        return stepper->options.is_embedded ? INPUT_IGNORED : INPUT_QUITS;
    } else if (input.key == 'p' || input.key == ' ') {
        stepper->is_playing = !stepper->is_playing;
    } else {
        stepper->is_playing &= input.key == '+' || input.key == '-';
        if (!use_input(stepper, input)) return INPUT_IGNORED;
    }
    return INPUT_USED;
}
