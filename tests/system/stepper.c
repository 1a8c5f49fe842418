// `warpstep step` as a user meets it: the course's figures, a real terminal, and bad input.
#include "tests/support/test.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static const char SCAN[] = "lessons/11-block-sums/program.cu";
static const char PREFIX[] = "tests/screens/programs/prefix.cu";
static const Surroundings UTF8 = {.setup = "export LC_ALL=C.UTF-8"};

// The screen's words with one space between them, without marks and edges.
static const char *words_after(const char *file, const char *keys) {
    Outcome outcome = RUN_IN((Surroundings){.setup = "export LC_ALL=C"}, warpstep_path(), "step",
                             file, "--keys", keys);
    assert_status(outcome, 0);
    char *words = keep(format_text("%s", outcome.output)), *end = words;
    for (const char *next = outcome.output; *next; next++) {
        if (!strchr(" *|#", *next))
            *end++ = *next;
        else if (end > words && end[-1] != ' ')
            *end++ = ' ';
    }
    *end = '\0';
    return words;
}

TEST(barriers_walk_through_the_scan) {
    static const struct {
        const char *keys, *row, *heading;
    } STOPS[] = {
        {"]", "tile now 0 1 2 3 4 5 6 7", "block 0/2"},
        {"]]]", "tile now 0 1 3 5 7 9 11 13", "iteration 1/3 offset = 1"},
        {"]]]]]", "tile now 0 1 3 6 10 14 18 22", "iteration 2/3 offset = 2"},
        {"]]]]]]]", "tile now 0 1 3 6 10 15 21 28", "iteration 3/3 offset = 4"},
        {"]]]]]]][[", "tile now 0 1 3 6 10 14 18 22", "offset = 2"},
        {"]]]]]]]b", "tile now 8 17 27 38 50 63 77 ?", "block 1/2"},
        {"]]]]]]]]]]]]]]]]]", "out[0..16] 0 1 3 6 10 15 21 28 8 17 27 38 50 63 77 28 ?",
         "block 1/2"},
        {"]]]]]]]]]]]]]]]]]]]]]", "0 1 3 6 10 15 21 28 36 45 55 66 78 91 105 28 ?", "add_sums"},
    };
    for (size_t i = 0; i < COUNT_OF(STOPS); i++) {
        const char *screen = words_after(SCAN, STOPS[i].keys);
        assert_contains(screen, STOPS[i].row);
        assert_contains(screen, STOPS[i].heading);
    }
}

TEST(a_thread_s_step_is_told_in_words) {
    assert_contains(words_after(SCAN, "]]]]sssss"),
                    "Thread 4 adds left (3) to tile[4] (7), making 10.");
}

TEST(the_way_a_file_is_saved_makes_no_difference) {
    const char *clean = "__global__ void k(int *x) {\n    x[0] = 1; // 값을 쓴다\n}\n"
                        "int main() { int *x; cudaMalloc(&x, 4); k<<<1, 1>>>(x); }\n";
    const char *odd = "\xEF\xBB\xBF__global__ void k(int *x) {\r\n\tx[0] = 1; // 값을 쓴다\r\n}\r\n"
                      "int main() { int *x; cudaMalloc(&x, 4); k<<<1, 1>>>(x); }";
    Outcome first =
        RUN_IN(UTF8, warpstep_path(), "step", scratch_file("it's a.cu", clean), "--size", "80x24");
    Outcome second =
        RUN_IN(UTF8, warpstep_path(), "step", scratch_file("it's a.cu", odd), "--size", "80x24");
    assert_contains(
        first.output,
        " 2       x[0] = 1; // 값을 쓴다                                        ◀ 1 next\n");
    assert_string_equal(first.output, second.output);
}

TEST(what_ran_before_a_crash_stays_viewable) {
    const char *file =
        scratch_file("crash.cu", "#include <cstdlib>\n__global__ void k(int *x) { x[0] = 7; }\n"
                                 "int main() { int *x; cudaMalloc(&x, 4); k<<<1, 1>>>(x);\n"
                                 "  cudaDeviceSynchronize(); abort(); }\n");
    Outcome outcome = WARPSTEP("step", file, "--keys", "e<screen>7");
    assert_status(outcome, 128 + SIGABRT);
    assert_contains(outcome.output, " 7*");
    assert_contains(outcome.output, "crashed");
}

TEST(bad_requests_say_what_is_wrong) {
    static const struct {
        const char *option, *value, *message;
    } CASES[] = {
        {"--at", "block=2", "blocks go from 0 to 1"},
        {"--at", "barrier=7", "meets at 6 barriers"},
        {"--at", "launch=3", "launches go from 1 to 2"},
        {"--at", "kernel=prefi", "no kernel called prefi"},
        {"--at", "writer=data[10]", "no cell data[10]"},
        {"--at", "finding", "has no finding"},
        {"--at", "block=-1", "is none of"},
        {"--size", "80", "such as 80x24"},
        {"--keys", "]<dwn>", "no key is called <dwn>"},
        {"--hardware", "lessons/11-block-sums/program.cu", "program.cu:1"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Outcome outcome =
            WARPSTEP("step", PREFIX, "--size", "80x24", CASES[i].option, CASES[i].value);
        assert_status(outcome, 2);
        assert_contains(outcome.errors, CASES[i].message);
    }
    const char *trace = scratch_file("prefix.trace", "");
    assert_status(WARPSTEP("run", PREFIX, "--trace", trace), 0);
    Outcome other = WARPSTEP("step", SCAN, "--size", "80x24", "--hardware", trace);
    assert_status(other, 2);
    assert_contains(other.errors, "another program");
    Outcome idle = WARPSTEP("step", scratch_file("idle.cu", "int main() {}\n"), "--size", "80x24");
    assert_status(idle, 2);
    assert_contains(idle.errors, "launched no kernel");
    assert_contains(WARPSTEP("step", PREFIX).errors, "warpstep show");
}

TEST(step_writes_the_same_trace_as_run) {
    const char *by_run = scratch_file("run.trace", ""), *by_step = scratch_file("step.trace", "");
    assert_status(WARPSTEP("run", PREFIX, "--trace", by_run), 0);
    assert_status(WARPSTEP("step", PREFIX, "--trace", by_step, "--keys", "o"), 0);
    assert_contains(contents_of(by_run), "0 0.5 1.5 3 5 7.5 10.5 14 18 22.5");
    assert_string_equal(contents_of(by_run), contents_of(by_step));
}

// ---- In a terminal of the test's own

typedef struct {
    int master, slave;
    pid_t process;
    char *seen;
} Window;

static void resize(const Window *window, unsigned short columns, unsigned short rows) {
    assert_int_equal(ioctl(window->master, TIOCSWINSZ, &(struct winsize){rows, columns, 0, 0}), 0);
}

static Window open_window(const char *term, const char *file) {
    Window window = {.master = posix_openpt(O_RDWR | O_NOCTTY)};
    assert_true(window.master >= 0 && grantpt(window.master) == 0 && unlockpt(window.master) == 0);
    window.slave = open(ptsname(window.master), O_RDWR | O_NOCTTY);
    resize(&window, 80, 24);
    const char *program = warpstep_path();
    window.process = fork();
    if (window.process != 0) return window;
    setsid();
    ioctl(window.slave, TIOCSCTTY, 0);
    for (int stream = 0; window.slave >= 0 && stream < 3; stream++) dup2(window.slave, stream);
    close(window.master);
    (void)signal(SIGINT, SIG_DFL);
    execlp("env", "env", "-u", "LINES", "-u", "COLUMNS", "NO_COLOR=1", term, program, "step", file,
           (char *)NULL);
    _exit(127);
}

// Only what has changed is sent to a terminal, so wait for single new words.
static void await(Window *window, const char *word) {
    size_t start = arrlenu(window->seen);
    append_text(&window->seen, "%s", "");
    while (!strstr(window->seen + start, word)) {
        char bytes[4096];
        struct pollfd ready = {window->master, POLLIN, 0};
        ssize_t count =
            poll(&ready, 1, 60 * 1000) > 0 ? read(window->master, bytes, sizeof bytes) : 0;
        if (count <= 0) fail_msg("'%s' never came:\n%s", word, window->seen + start);
        append_bytes(&window->seen, bytes, (size_t)count);
    }
}

static void type(const Window *window, const char *keys) {
    assert_int_equal(write(window->master, keys, strlen(keys)), strlen(keys));
}

// Returns the wait status, once it has checked that the terminal is as it was.
static int close_window(Window *window) {
    int status;
    assert_int_equal(waitpid(window->process, &status, 0), window->process);
    struct termios modes;
    assert_int_equal(tcgetattr(window->slave, &modes), 0);
    assert_true((modes.c_lflag & ECHO) && (modes.c_lflag & ICANON));
    close(window->master);
    close(window->slave);
    arrfree(window->seen);
    return status;
}

TEST(a_terminal_is_resized_reloaded_and_restored) {
    const char *folder = scratch_folder(), *text = contents_of(PREFIX);
    Window window = open_window("TERM=xterm-256color", write_in(folder, "prefix.cu", text));
    await(&window, "about");
    type(&window, "]]]");
    await(&window, "updated");
    resize(&window, 20, 5);
    await(&window, "small");
    resize(&window, 100, 30);
    await(&window, "updated");
    write_in(folder, "prefix.cu", "nonsense");
    await(&window, "OLD");
    write_in(folder, "prefix.cu", keep(format_text("#define RACY\n%s", text)));
    await(&window, "1 finding");
    type(&window, "q");
    assert_lacks(window.seen, "\033[36m");
    await(&window, "\033[?1049l");
    assert_int_equal(close_window(&window), 0);
}

TEST(ctrl_c_restores_the_terminal) {
    Window window = open_window("TERM=xterm", PREFIX);
    await(&window, "about");
    type(&window, "\003");
    await(&window, "\033[?1049l");
    int status = close_window(&window);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
}

TEST(ctrl_c_ends_an_endless_kernel_and_leaves_it_viewable) {
    const char *file =
        scratch_file("endless.cu", "__global__ void k(int *x) { for (;;) x[0] = sinf(x[1]++); }\n"
                                   "int main() { int *x; cudaMalloc(&x, 8); cudaMemset(x, 0, 8);\n"
                                   "  k<<<1, 1>>>(x); cudaDeviceSynchronize(); }\n");
    Window window = open_window("TERM=xterm", file);
    await(&window, "Running k");
    type(&window, "\003");
    await(&window, "about");
    type(&window, "e");
    await(&window, "further");
    type(&window, "q");
    await(&window, "\033[?1049l");
    close_window(&window);
}

TEST(a_dumb_terminal_is_sent_to_show) {
    Window window = open_window("TERM=dumb", PREFIX);
    await(&window, "warpstep show");
    int status = close_window(&window);
    assert_int_equal(WEXITSTATUS(status), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(barriers_walk_through_the_scan),
        cmocka_unit_test(a_thread_s_step_is_told_in_words),
        cmocka_unit_test(the_way_a_file_is_saved_makes_no_difference),
        cmocka_unit_test(what_ran_before_a_crash_stays_viewable),
        cmocka_unit_test(bad_requests_say_what_is_wrong),
        cmocka_unit_test(step_writes_the_same_trace_as_run),
        cmocka_unit_test(a_terminal_is_resized_reloaded_and_restored),
        cmocka_unit_test(ctrl_c_restores_the_terminal),
        cmocka_unit_test(ctrl_c_ends_an_endless_kernel_and_leaves_it_viewable),
        cmocka_unit_test(a_dumb_terminal_is_sent_to_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
