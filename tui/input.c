// Sends a key or a click to the prompt, the help, a command, the cursor or a view.
#include "debugger/table.h"
#include "tui/state.h"

enum { PAGE_ROWS = 10, WHEEL_ROWS = 3 };

static void ask(Stepper *stepper, const Question *question) {
    stepper->question = question;
    arrfree(stepper->prompt);
    append_text(&stepper->prompt, "%s", "");
}

static void edit_prompt(Stepper *stepper, int key) {
    size_t length = arrlenu(stepper->prompt);
    if (key == INPUT_BACKSPACE && length > 0) {
        arrsetlen(stepper->prompt, length - 1);
        stepper->prompt[length - 1] = '\0';
    } else if (key >= ' ' && key < INPUT_BACKSPACE) {
        append_text(&stepper->prompt, "%c", key);
    }
    const Question *question = stepper->question;
    if (key == INPUT_ENTER || key == INPUT_ESCAPE) stepper->question = NULL;
    if (key != INPUT_ENTER || length == 0) return;
    arrfree(stepper->hotspots);
    question->answer(stepper->debugger, stepper->prompt);
}

static void click(Stepper *stepper, Hotspot spot) {
    Recording *recording = stepper->debugger->recording;
    Position at = stepper->debugger->scene.position;
    switch (spot.kind) {
    case SPOT_CURSOR: choose_cursor(stepper->debugger, spot.cursor); break;
    case SPOT_VIEW: show_view(stepper, (View)spot.number); break;
    case SPOT_FINDING: go_to_finding(stepper->debugger, spot.number); break;
    case SPOT_LAUNCH: stepper_go(stepper, launch_start_position(recording, spot.number)); break;
    case SPOT_BLOCK:
        stepper_go(stepper, block_start_position(recording, at.launch, spot.number));
        break;
    case SPOT_BARRIER:
        barrier_position(recording, at.launch, at.block, spot.number, &at);
        stepper_go(stepper, at);
        break;
    case SPOT_LINE:
        if (!stepper->debugger->line_cursor.file)
            stepper->debugger->line_cursor = current_place(stepper->debugger);
        stepper->debugger->line_cursor.line = (int)spot.number;
        debugger_act(stepper->debugger, ACTION_BREAKPOINT, FORWARDS);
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

static bool move(Stepper *stepper, int key) {
    static const struct {
        int key;
        Motion motion;
    } MOTIONS[] = {
        {INPUT_UP, MOTION_UP},
        {INPUT_DOWN, MOTION_DOWN},
        {INPUT_LEFT, MOTION_LEFT},
        {INPUT_RIGHT, MOTION_RIGHT},
        {INPUT_HOME, MOTION_FIRST},
        {INPUT_END, MOTION_LAST},
        {INPUT_PAGE_UP, MOTION_PAGE_LEFT},
        {INPUT_PAGE_DOWN, MOTION_PAGE_RIGHT},
        {INPUT_WHEEL_UP, MOTION_LEFT},
        {INPUT_WHEEL_DOWN, MOTION_RIGHT},
    };
    for (size_t i = 0; i < COUNT_OF(MOTIONS); i++) {
        if (MOTIONS[i].key != key) continue;
        move_cursor(stepper->debugger, MOTIONS[i].motion);
        return true;
    }
    return false;
}

static bool use_pointer(Stepper *stepper, Input input) {
    bool is_wheel = input.key == INPUT_WHEEL_UP || input.key == INPUT_WHEEL_DOWN;
    if (is_wheel && area_contains(stepper->source_area, input.x, input.y)) {
        debugger_act(stepper->debugger, ACTION_SOURCE,
                     input.key == INPUT_WHEEL_DOWN ? FORWARDS : BACKWARDS);
        return true;
    }
    if (input.key != INPUT_CLICK) {
        bool is_arrow = input.key >= INPUT_UP && input.key <= INPUT_RIGHT;
        bool chooses =
            stepper->view == VIEW_THREADS || (stepper->view == VIEW_MATRICES && is_arrow);
        if (!chooses && scroll(stepper, input.key)) return true;
        return move(stepper, input.key);
    }
    for (ptrdiff_t i = 0; i < arrlen(stepper->hotspots); i++) {
        if (!area_contains(stepper->hotspots[i].area, input.x, input.y)) continue;
        click(stepper, stepper->hotspots[i]);
        return true;
    }
    return false;
}

static void next_view(Stepper *stepper, Direction direction) {
    show_view(stepper, (stepper->view + VIEW_COUNT + direction) % VIEW_COUNT);
}

// The keys that the table of actions does not name one by one.
static bool use_other_input(Stepper *stepper, Input input) {
    if (input.key >= '1' && input.key < '1' + VIEW_COUNT)
        show_view(stepper, (View)(input.key - '1'));
    else if (input.key == INPUT_BACK_TAB)
        next_view(stepper, BACKWARDS);
    else
        return use_pointer(stepper, input);
    return true;
}

static InputResult use_input(Stepper *stepper, Input input) {
    Direction direction = FORWARDS;
    Action action = action_of_key(input.key, &direction);
    if (action != ACTION_SPEED) stepper->is_playing = action == ACTION_PLAY && !stepper->is_playing;
    switch (action) {
    case ACTION_NONE: return use_other_input(stepper, input) ? INPUT_USED : INPUT_IGNORED;
    case ACTION_QUIT: return stepper->is_embedded ? INPUT_IGNORED : INPUT_QUITS;
    case ACTION_SPEED: change_speed(stepper, direction); break;
    case ACTION_VIEW: next_view(stepper, direction); break;
    case ACTION_HELP:
        stepper->shows_help = true;
        stepper->scroll = 0;
        break;
    default:
        arrfree(stepper->hotspots); // the command may replace the run that they point into
        if (!debugger_act(stepper->debugger, action, direction)) ask(stepper, question_of(action));
    }
    return INPUT_USED;
}

InputResult stepper_input(Stepper *stepper, Input input) {
    if (input.key == 0 || input.key == INPUT_NOTHING || input.key == INPUT_RESIZE)
        return INPUT_IGNORED;
    clear_notice(stepper->debugger);
    InputResult result = INPUT_USED;
    if (stepper_is_prompting(stepper)) {
        edit_prompt(stepper, input.key);
    } else if (stepper->shows_help) {
        stepper->shows_help = scroll(stepper, input.key);
        if (!stepper->shows_help) stepper->scroll = 0;
    } else {
        result = use_input(stepper, input);
    }
    return result;
}
