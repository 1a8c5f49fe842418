// Sessions as their callers see them: limits, hooks, deadlocks, and the order of operations.
#include "sim/runtime/session.h"
#include "sim/runtime/protocol.h"
#include "tests/support/programs.h"

#include <errno.h>

#define PARTS "tests/programs/runtime/parts/"

static Program *endings, *streams;

typedef struct {
    Machine *machine;
    Session *session;
    const SessionOutcome *outcome;
    char *story;                // stb_ds array: a word for each hook and fault
    const Operation **launches; // likewise
} Run;

static void tell(void *context, const char *word) {
    append_text(&((Run *)context)->story, "%s ", word);
}

static void on_fault(void *context, const Fault *fault) {
    tell(context, fault->kind == FAULT_DEADLOCK ? "deadlock" : "fault");
}

static void on_host_fault(void *context, const HostFault *fault) {
    tell(context, fault->kind == HOST_DEADLOCK ? "host-deadlock" : "host-fault");
}

static void on_launch(void *context, const Launch *launch) {
    arrput(((Run *)context)->launches, launch->config.operation);
}

static void run_program(Run *run, const Program *program, const char *argument,
                        SessionOptions options) {
    *run = (Run){0};
    tell(run, ">");
    run->machine = machine_create(
        program->module, (MachineOptions){.warp_size = 32, .max_steps = DEFAULT_MAX_STEPS});
    machine_observe(run->machine, (Observer){run, .fault = on_fault, .host_fault = on_host_fault,
                                             .launch_begin = on_launch});
    const char *const arguments[] = {"program", argument, NULL};
    options.program = program;
    options.arguments = arguments;
    options.no_input = options.capture_output = true;
    options.hooks.context = run;
    run->session = session_run(run->machine, &options);
    run->outcome = session_outcome(run->session);
}

static void run_free(Run *run) {
    machine_free(run->machine);
    session_free(run->session);
    arrfree(run->story);
    arrfree(run->launches);
}

TEST(waiting_for_nobody_is_a_deadlock) {
    const struct {
        const char *how, *story, *output;
        SessionEnd end;
    } cases[] = {
        {"wait", "> deadlock ", "started\ncudaErrorLaunchTimeout\n", SESSION_EXITED},
        {"query", "> deadlock ", "started\n", SESSION_EXITED},
        {"poll", "> host-deadlock ", "started\n", SESSION_STOPPED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Run run;
        run_program(&run, endings, cases[i].how, (SessionOptions){.patience_ms = 20});
        assert_string_equal(run.story, cases[i].story);
        assert_string_equal(run.outcome->output, cases[i].output);
        assert_int_equal(run.outcome->end, cases[i].end);
        run_free(&run);
    }
}

TEST(time_and_output_are_bounded) {
    Run run;
    run_program(&run, endings, "loop", (SessionOptions){.max_seconds = 0.1});
    assert_int_equal(run.outcome->end, SESSION_TIMED_OUT);
    run_free(&run);
    run_program(&run, endings, "loop", (SessionOptions){.max_host_seconds = 1});
    assert_int_equal(run.outcome->end, SESSION_TIMED_OUT);
    run_free(&run);
    run_program(&run, endings, "flood", (SessionOptions){.max_output = 13});
    assert_string_equal(run.outcome->output, "started\nmore\n");
    assert_int_equal(run.outcome->output_dropped, 5 * 99999);
    run_free(&run);
}

static void on_created(void *context, Launch *launch) {
    tell(context, launch->config.kernel->name);
}
static void on_turn(void *context, Launch *launch) {
    tell(context, launch->state == LAUNCH_STALLED ? "stalls" : "finishes");
}
static void on_ended(void *context, Launch *launch) { (void)launch, tell(context, "ends"); }
static void on_output(void *context, const char *bytes, size_t size) {
    append_bytes(&((Run *)context)->story, bytes, size);
}

TEST(hooks_tell_each_turn_in_order_with_the_output) {
    Run run;
    SessionHooks hooks = {.launch_created = on_created,
                          .turn_end = on_turn,
                          .launch_ended = on_ended,
                          .output = on_output};
    run_program(&run, endings, "leave", (SessionOptions){.hooks = hooks});
    assert_string_equal(run.story, "> set finishes ends started\nwait_for stalls stalls ends ");
    assert_int_equal(run.outcome->launches, 2);
    assert_int_equal(run.outcome->unfinished, 1);
    Place place = machine_place(run.machine, run.launches[0]->site);
    assert_string_equal(place.function, "main");
    assert_string_equal(path_name(place.file), "test.cu");
    run_free(&run);
}

TEST(a_missing_executable_does_not_start) {
    Run run;
    Program missing = {.module = endings->module, .executable = "/nonexistent"};
    run_program(&run, &missing, "", (SessionOptions){0});
    assert_int_equal(run.outcome->end, SESSION_NOT_STARTED);
    assert_int_equal(run.outcome->status, ENOENT);
    run_free(&run);
}

// CUDA's rules, with a set of launches for each stream and event. Stream 0 is the default one,
// and stream 3 is non-blocking.
typedef struct {
    uint64_t host, streams[4], events[2], before[64];
    unsigned launches;
} Model;

static void model_call(Model *model, char call, unsigned stream, unsigned event) {
    uint64_t before = model->host | model->streams[stream];
    if (stream != 3) before |= model->streams[0];
    if (stream == 0) before |= model->streams[1] | model->streams[2];
    if (call == 'l') {
        model->before[model->launches] = before;
        model->streams[stream] = before | (uint64_t)1 << model->launches++;
    }
    if (call == 'r') model->events[event] = model->streams[stream] = before;
    if (call == 'w') model->streams[stream] |= model->events[event];
    if (call == 's') model->host |= stream ? model->streams[stream] : before;
    if (call == 'e') model->host |= model->events[event];
}

TEST(random_calls_are_ordered_as_a_model_says) {
    for (uint64_t seed = 1; seed <= 40; seed++) {
        Model model = {0};
        char *calls = NULL;
        for (uint64_t random = seed; arrlen(calls) < 3 * 64;) {
            char call = "llllllrrwwse"[next_random(&random) % 12];
            unsigned stream = next_random(&random) % 4, event = next_random(&random) % 2;
            model_call(&model, call, stream, event);
            append_text(&calls, "%c%u%u", call, stream, event);
        }
        Run run;
        run_program(&run, streams, calls, (SessionOptions){0});
        assert_int_equal(arrlen(run.launches), model.launches);
        for (unsigned later = 0; later < model.launches; later++)
            for (unsigned earlier = 0; earlier < model.launches; earlier++) {
                const uint32_t *follows = run.launches[later]->follows;
                const Operation *other = run.launches[earlier];
                assert_int_equal(other->stream < arrlenu(follows) &&
                                     follows[other->stream] >= other->sequence,
                                 model.before[later] >> earlier & 1);
            }
        run_free(&run);
        arrfree(calls);
    }
}

static int compile_programs(void **state) {
    (void)state;
    endings = compile_text(contents_of(PARTS "endings.cu"), 32);
    streams = compile_text(contents_of(PARTS "streams.cu"), 32);
    return 0;
}

static int free_programs(void **state) {
    (void)state;
    program_free(endings);
    program_free(streams);
    return 0;
}

TEST(the_hosts_stack_is_not_taken_for_the_devices_memory) {
    assert_false(is_device_address(0x7ffc12345678)); // on x86-64
    assert_false(is_device_address(0xffffc62a7fe4)); // on Arm
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_stack_is_not_taken_for_the_devices_memory),
        cmocka_unit_test(waiting_for_nobody_is_a_deadlock),
        cmocka_unit_test(time_and_output_are_bounded),
        cmocka_unit_test(hooks_tell_each_turn_in_order_with_the_output),
        cmocka_unit_test(a_missing_executable_does_not_start),
        cmocka_unit_test(random_calls_are_ordered_as_a_model_says),
    };
    return cmocka_run_group_tests(tests, compile_programs, free_programs);
}
