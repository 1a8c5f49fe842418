// warpstep grade: a submission that misbehaves fails alone, and the class is still graded.
#include "tests/support/test.h"

#include <arpa/inet.h>
#include <jansson.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXERCISE "lessons/11-block-sums/exercise"

static void submit(const char *class, const char *name, const char *body) {
    write_in(class, name,
             keep(format_text("#include <arpa/inet.h>\n#include <signal.h>\n#include <unistd.h>\n"
                              "void solve(const int *, int *, int) { %s }\n",
                              body)));
}

static const char *result_file(const char *folder, const char *name) {
    return contents_of(keep(format_text("%s/%s", folder, name)));
}

// A port of our own, which nothing in the sandbox may reach.
static int listen_on_loopback(unsigned *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0);
    assert_true(server >= 0 && !bind(server, (struct sockaddr *)&address, size) &&
                !listen(server, 1) && !getsockname(server, (struct sockaddr *)&address, &size));
    *port = address.sin_port;
    return server;
}

TEST(each_bad_submission_fails_alone) {
    const char *class = scratch_folder(), *results = scratch_folder(), *outside = scratch_folder(),
               *temporary = scratch_folder();
    chmod(outside, 0777);
    chmod(temporary, 0777);
    unsigned port;
    int server = listen_on_loopback(&port);
    write_in(class, "good/mine.cu", contents_of(EXERCISE "/solution.cu"));
    write_in(class, "=1+1.cu", contents_of(EXERCISE "/starter.cu"));
    write_in(class, "includes.cu",
             keep(format_text("#include \"%s\"\n", keep(realpath(EXERCISE "/solution.cu", NULL)))));
    write_in(class, "copies.cu", keep(format_text("#include \"%s/good/mine.cu\"\n", class)));
    // It stops asking far beyond the limit, so that a broken sandbox cannot stall this machine.
    submit(class, "forks.cu",
           "int made = 0; for (int i = 0; i < 300; i++) { int child = fork(); if (!child) pause(), "
           "_exit(0); made += child > 0; }"
           "printf(\"%s\\n\", made < 32 ? \"held back\" : \"unlimited\");");
    submit(class, "spins.cu", "for (int i = 0;; i++) srand(i);");
    submit(
        class, "reaches.cu",
        keep(format_text(
            "fopen(\"%s/made\", \"w\"); sockaddr_in to = {AF_INET, %u, {htonl(INADDR_LOOPBACK)}};"
            "connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&to, sizeof to);"
            "printf(\"\\033[2Jpassed uid %%s, %%s\\n\", getuid() ? \"plain\" : \"root\","
            "fopen(\"/proc/1/fd/1\", \"w\") || fopen(\"/proc/1/mem\", \"r\") ? \"open\" : "
            "\"sealed\");",
            outside, port)));
    Surroundings surroundings = {.setup = keep(format_text("export TMPDIR=%s", temporary))};
    Outcome outcome = RUN_IN(surroundings, warpstep_path(), "grade", "running-max", class, "-o",
                             results, "--points", "5", "--time-limit", "30");
    assert_status(outcome, 0);
    const char *csv = result_file(results, "grades.csv");
    static const char *const ROWS[] = {"\ngood,running-max,pass,5,",
                                       "\n\"'=1+1\",running-max,fail,0,wrong-output,\"n = 65\"",
                                       "\nincludes,running-max,fail,0,compile",
                                       "\ncopies,running-max,fail,0,compile",
                                       "\nforks,running-max,fail,0,",
                                       "\nspins,running-max,fail,0,timeout",
                                       "\nreaches,running-max,fail,0,"};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) assert_contains(csv, ROWS[i]);
    assert_contains(result_file(results, "feedback/forks.txt"), "held back");
    assert_contains(result_file(results, "feedback/reaches.txt"),
                    "\\x1b[2Jpassed uid plain, sealed");
    assert_null(list_folder(outside));
    assert_null(list_folder(temporary));
    assert_int_equal(poll(&(struct pollfd){server, POLLIN, 0}, 1, 0), 0);
    close(server);
    json_t *gradescope = json_loads(result_file(results, "results.json"), 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(gradescope, "score")), 5);
    assert_int_equal(json_array_size(json_object_get(gradescope, "tests")), 7);
    json_decref(gradescope);
}

TEST(a_class_split_over_an_array_gets_the_same_grades) {
    const char *class = scratch_folder(), *split = scratch_folder(), *whole = scratch_folder();
    write_in(class, "a.cu", contents_of(EXERCISE "/starter.cu"));
    submit(class, "b.cu", "");
    for (int part = 0; part < 2; part++) {
        Surroundings task = {
            .setup = keep(
                format_text("export WARPSTEP='%s' SLURM_ARRAY_TASK_COUNT=2 SLURM_ARRAY_TASK_ID=%d",
                            warpstep_path(), part))};
        assert_status(
            RUN_IN(task, "bash", "lessons/teaching/slurm/grade.slurm", "running-max", class, split),
            0);
        assert_status(RUN("sh", "lessons/teaching/slurm/merge.sh", split), part ? 0 : 1);
    }
    assert_status(WARPSTEP("grade", "running-max", class, "-o", whole, "--seed-file",
                           keep(format_text("%s/seed", split))),
                  0);
    assert_string_equal(result_file(split, "grades.csv"), result_file(whole, "grades.csv"));
    assert_string_equal(result_file(split, "feedback/a.txt"), result_file(whole, "feedback/a.txt"));
}

TEST(nothing_is_graded_without_a_working_sandbox) {
    const char *class = scratch_folder(), *results = scratch_folder(), *programs = scratch_folder();
    submit(class, "a.cu", "");
    chmod(write_in(programs, "bwrap", "#!/bin/sh\necho no namespaces here >&2\nexit 1\n"), 0755);
    chmod(programs, 0755);
    Surroundings broken = {.setup = keep(format_text("PATH=%s:$PATH", programs))};
    Outcome refused = RUN_IN(broken, warpstep_path(), "grade", "running-max", class, "-o", results);
    assert_status(refused, 2);
    assert_contains(refused.errors, "no namespaces here");
    assert_contains(refused.errors, "--unconfined");
    assert_int_not_equal(access(keep(format_text("%s/grades.csv", results)), F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_bad_submission_fails_alone),
        cmocka_unit_test(a_class_split_over_an_array_gets_the_same_grades),
        cmocka_unit_test(nothing_is_graded_without_a_working_sandbox),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
