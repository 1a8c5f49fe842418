// The debugger with no screen: expressions, places, calls, and the shapes that it finds.
#include "debugger/keys.h"
#include "debugger/labels.h"
#include "tui/stepper.h"

#include "tests/support/test.h"

static Debugger *open_source(const char *source) {
    DebuggerOptions options = {
        .compile = {.sources = (const char **)keep(duplicate(&source, sizeof source)),
                    .source_count = 1},
        .record.machine = {.warp_size = 32, .max_steps = DEFAULT_MAX_STEPS}};
    char *error = NULL;
    Debugger *debugger = debugger_open(&options, &error);
    if (!debugger) fail_msg("%s", error);
    return debugger;
}

static int open_homework(void **state) {
    *state = open_source("tests/screens/programs/homework.cu");
    return 0;
}

static int close_homework(void **state) {
    debugger_close(*state);
    return 0;
}

static void go(Debugger *debugger, const char *place) {
    debugger_act(debugger, ACTION_NOTHING, FORWARDS);
    char *error = debugger_go_to(debugger, place);
    if (error) fail_msg("%s: %s", place, error);
}

// The value, or what is wrong.
static const char *printed(const Debugger *debugger, const char *expression) {
    char *value = NULL, *error = debugger_print(debugger, expression, &value);
    const char *text = keep(error ? error : format_text("%s", value));
    arrfree(value);
    return text;
}

static void expressions_use_the_learners_names(void **state) {
    static const char *const CASES[][2] = {
        {"own", "{at = {x = 3, y = -1}, size = 4}"},
        {"other.at.x - own.at.x", "1.5"}, // the callee's `other`, not the caller's
        {"&other - charges", "3"},
        {"&other.size", "&charges[3].size"},
        {"(charges + i)->size * (*charges).size", "4"},
        {"history[WIDTH + HEIGHT] / TILE", "54"},
        {"threadIdx.x - 3 < 0", "0"},
        {"(int)threadIdx.x - 3 < 0 && warpSize == 32", "1"},
        {"7 / 2 + 7 / 2.0f + (unsigned char)257", "7.5"},
        {"i > 0 && charges[i - 1].size", "0"},
        {"isnan(0.0f / 0) ? fmaxf(sqrtf(4), 1) : 1 / 0", "2"},
        {"-1u >> 28 | 1L << 40", "1099511627791"},
        {"charges[4].size", "charges[4].size is out of bounds"},
        {"history[20]", "history[20] is out of bounds"},
        {"1 / i", "division by zero"},
        {"own.mass", "there is no member mass"},
        {"own + 1", "this needs a number: choose a member or an element"},
        {"colum", "there is no colum here"},
        {"i = 3", "expected an operator before '= 3'"},
        {"history[1", "expected ] at the end"},
    };
    go(*state, "kernel=repel,line=43,thread=2");
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(printed(*state, CASES[i][0]), CASES[i][1]);
}

// Appends a random expression of unsigned numbers, with brackets only where C needs them.
static uint32_t add_expression(char **text, uint64_t *seed, int depth, int lowest) {
    static const struct {
        const char *symbol;
        int precedence;
    } OPERATORS[] = {{"|", 1}, {"^", 2}, {"&", 3}, {"+", 4}, {"-", 4}, {"*", 5}};
    uint64_t choice = next_random(seed);
    if (depth == 0) {
        append_text(text, "%s%uu", choice & 1 ? "~" : "", (unsigned)(choice >> 40));
        return choice & 1 ? ~(uint32_t)(choice >> 40) : (uint32_t)(choice >> 40);
    }
    choice %= COUNT_OF(OPERATORS);
    int precedence = OPERATORS[choice].precedence;
    append_text(text, "%s", precedence < lowest ? "(" : "");
    uint32_t a = add_expression(text, seed, depth - 1, precedence);
    append_text(text, " %s ", OPERATORS[choice].symbol);
    uint32_t b = add_expression(text, seed, depth - 1, precedence + 1);
    append_text(text, "%s", precedence < lowest ? ")" : "");
    return (uint32_t[]){a | b, a ^ b, a & b, a + b, a - b, a * b}[choice];
}

static void operators_bind_as_in_c(void **state) {
    for (uint64_t round = 0, seed = 1; round < 300; round++) {
        char *text = NULL;
        uint32_t value = add_expression(&text, &seed, 3, 0);
        assert_string_equal(printed(*state, text), label_format("%u", value).text);
        arrfree(text);
    }
}

static void any_text_is_safe_as_an_expression_or_a_place(void **state) {
    static const char *const PIECES[] = {
        "(",    ")",     "[",       "]",       ".",    "->",      "*",
        "&",    "-",     "/",       "%",       "<<",   "?",       ":",
        ",",    "=",     " ",       "0",       "9",    "1e99",    "99999999999999999999",
        "own",  "at",    "history", "charges", "TILE", "(float)", "(int *)",
        "min(", "block", "line",    "thread",  "i",    "'",       "\"",
        "\xff"};
    uint64_t seed = 2;
    for (int round = 0; round < 3000; round++) {
        if (round % 100 == 0) go(*state, "kernel=repel,line=43,thread=2");
        char *text = NULL;
        for (uint64_t count = next_random(&seed) % 7 + 1; count > 0; count--)
            append_text(&text, "%s", PIECES[next_random(&seed) % COUNT_OF(PIECES)]);
        assert_true(printed(*state, text)[0]);
        if (round % 4 == 0) free(debugger_go_to(*state, text));
        arrfree(text);
    }
    char deep[5000] = {0};
    assert_contains(printed(*state, memset(deep, '(', sizeof deep - 1)), "less nesting");
}

static const char *header_of(Stepper *stepper) {
    Canvas canvas = canvas_create(139, 24, false);
    stepper_draw(stepper, canvas_area(&canvas));
    char *screen = canvas_text(&canvas),
         *header = keep(format_text("%.*s", (int)strcspn(screen, "\n"), screen));
    arrfree(screen);
    canvas_free(&canvas);
    return header;
}

TEST(whatever_the_header_prints_is_a_place) {
    Debugger *debugger = open_source("tests/screens/programs/homework.cu");
    Stepper *stepper = stepper_create(debugger, false);
    const size_t launches = arrlenu(debugger->recording->launches);
    assert_true(launches > 0);
    for (uint64_t round = 0, seed = 3; launches && round < 60; round++) {
        size_t launch = next_random(&seed) % launches;
        uint64_t moves = next_random(&seed) % debugger->recording->launches[launch].moves;
        debugger_go(debugger, position_after(debugger->recording, launch, moves));
        const char *header = header_of(stepper), *block = strstr(header, "  launch");
        Label variables = scene_loop_variables(&debugger->scene);
        Position position = debugger->scene.position;
        go(debugger, "launch=1");
        go(debugger, header);
        assert_non_null(block);
        assert_int_equal(debugger->scene.position.launch, position.launch);
        assert_int_equal(debugger->scene.position.block, position.block);
        assert_contains(header_of(stepper), variables.text);
    }
    stepper_close(stepper);
}

static const char *stack_of(const Debugger *debugger) {
    Viewpoint view = viewpoint_before_line(debugger, chosen_thread(debugger));
    char *stack = NULL;
    append_call_stack(&stack, view.block, view.thread, view.earlier_pc);
    const char *text = keep(format_text("%s", stack ? stack : ""));
    arrfree(stack);
    return text;
}

TEST(calls_are_followed_whether_inlined_or_recursive) {
    Debugger *debugger = open_source(
        scratch_file("calls.cu", "__device__ int twice(int n) {\n"
                                 "    return 2 * n;\n}\n"
                                 "__device__ int sum(int n) {\n"
                                 "    if (n == 0) return twice(1);\n"
                                 "    return n + sum(n - 1);\n}\n"
                                 "__global__ void k(int *out) {\n"
                                 "    int total = sum(2);\n"
                                 "    out[0] = total;\n}\n"
                                 "int main() { int *x; cudaMalloc(&x, 4); k<<<1, 1>>>(x); }\n"));
    go(debugger, "line=2");
    debugger_step(debugger, BY_THREAD, FORWARDS);
    assert_string_equal(stack_of(debugger), "twice:2 ← sum:5 ← sum:6 ← sum:6 ← k:9");
    debugger_act(debugger, ACTION_OUT, FORWARDS);
    assert_lacks(stack_of(debugger), "twice");
    go(debugger, "start");
    for (int steps = 0; current_place(debugger).line != 10; steps++) {
        debugger_act(debugger, ACTION_OVER, FORWARDS);
        assert_string_equal(stack_of(debugger), "");
        assert_in_range(steps, 0, 5);
    }
    assert_string_equal(printed(debugger, "out[0]"), "5");
    debugger_close(debugger);
}

TEST(widths_come_from_the_way_a_kernel_indexes) {
    Debugger *debugger = open_source(scratch_file(
        "widths.cu",
        "#define SIDE 12\n"
        "__global__ void k(char *rgb, float *pitched, size_t pitch, double *wide, int *fixed,\n"
        "                  int *volume, int *flat, int *pairs, int *rows, int w, int h) {\n"
        "    int x = threadIdx.x, y = threadIdx.y, i = blockIdx.x * blockDim.x + x;\n"
        "    rgb[(y * w + x) * 3 + 1] = 0;\n"
        "    ((float *)((char *)pitched + y * pitch))[x] = 0;\n"
        "    wide[(size_t)y * w + x] = 0;\n"
        "    fixed[(blockIdx.y * 2 + y) * SIDE + x] = 0;\n"
        "    volume[threadIdx.z * w * h + y * w + x] = 0;\n"
        "    for (int j = i; y == 0 && j < 8; j += blockDim.x * gridDim.x) flat[j] = pairs[2 * j] "
        "= 0;\n"
        "    int *row = rows + blockIdx.x * h;\n"
        "    if (y == 0) row[x] = 0;\n}\n"
        "template <class T> T *make(int n) { T *p; cudaMalloc(&p, n * sizeof(T)); return p; }\n"
        "int main() { k<<<1, dim3(4, 2)>>>(make<char>(105), make<float>(32), 64, "
        "make<double>(35),\n"
        "    make<int>(48), make<int>(70), make<int>(64), make<int>(128), make<int>(21), 5, 7); "
        "}\n"));
    static const uint64_t WIDTHS[] = {15, 16, 5, 12, 5, 0, 0, 7};
    assert_int_equal(arrlen(debugger->scene.buffers), COUNT_OF(WIDTHS));
    for (size_t i = 0; i < COUNT_OF(WIDTHS); i++)
        assert_int_equal(debugger->scene.buffers[i].width, WIDTHS[i]);
    debugger_close(debugger);
}

TEST(no_key_has_two_meanings) {
    for (const Key *key = KEY_TABLE; is_key_row(key); key++) {
        Direction direction;
        if (key->forwards) assert_int_equal(action_of_key(key->forwards, &direction), key->action);
        if (key->backwards)
            assert_int_equal(action_of_key(key->backwards, &direction), key->action);
    }
}

int main(void) {
    canvas_set_locale();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_use_the_learners_names),
        cmocka_unit_test(operators_bind_as_in_c),
        cmocka_unit_test(any_text_is_safe_as_an_expression_or_a_place),
        cmocka_unit_test(whatever_the_header_prints_is_a_place),
        cmocka_unit_test(calls_are_followed_whether_inlined_or_recursive),
        cmocka_unit_test(widths_come_from_the_way_a_kernel_indexes),
        cmocka_unit_test(no_key_has_two_meanings),
    };
    return cmocka_run_group_tests(tests, open_homework, close_homework);
}
