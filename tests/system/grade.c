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

TEST(check_and_grade_agree_on_a_download) {
    const char *class = scratch_folder(), *results = scratch_folder();
    write_in(
        class, "A_1_assignsubmission_file/hw/-main.cu",
        "#include \"add.h\"\nvoid solve(const int *in, int *out, int n) { launch(in, out, n); }\n");
    write_in(class, "A_1_assignsubmission_file/hw/add.h",
             "void launch(const int *, int *, int);\n");
    write_in(class, "A_1_assignsubmission_file/hw/add.cu",
             "__global__ void add(const int *in, int *out) { out[blockIdx.x] = in[blockIdx.x] + "
             "blockIdx.x; }\n"
             "void launch(const int *in, int *out, int n) { add<<<n, 1>>>(in, out); }\n");
    write_in(
        class, "B_2_assignsubmission_file/slow.cu",
        "__global__ void add(const int *in, int *out, int n) { while (n--) out[n] = in[n] + n; }\n"
        "void solve(const int *in, int *out, int n) { add<<<1, 1>>>(in, out, n); }\n");
    write_in(class, "C_3_assignsubmission_file/typo.cu", "\nvoid solve() { oops; }\n");
    // It shows its inputs, as a student would who wants to copy the answers from the feedback.
    write_in(class, "D_4_assignsubmission_file/spy.cu",
             "__global__ void spy(const int *in) { printf(\"in[0] is %d.\\n\", in[0]); }\n"
             "void solve(const int *in, int *, int) { spy<<<1, 1>>>(in); }\n");
    const char *spy = keep(format_text("%s/D_4_assignsubmission_file", class));
    const char *shown = strstr(WARPSTEP("check", "add-index", spy).output, "in[0] is ");
    assert_non_null(shown);
    // This one is right on the inputs that `check` uses, and on no others.
    write_in(
        class, "E_5_assignsubmission_file/learnt.cu",
        keep(format_text("__global__ void add(const int *in, int *out) {\n"
                         "    if (in[0] == %ld) out[threadIdx.x] = in[threadIdx.x] + threadIdx.x;\n"
                         "    else printf(\"in[0] is %%d.\\n\", in[0]);\n}\n"
                         "void solve(const int *in, int *out, int n) { add<<<1, n>>>(in, out); }\n",
                         strtol(shown + strlen("in[0] is "), NULL, 10))));
    const char *archive = keep(format_text("%s/class.tgz", scratch_folder()));
    assert_status(RUN("tar", "-czf", archive, "-C", class, "."), 0);
    Outcome graded = WARPSTEP("grade", "add-index", archive, "-o", results, "--partial", "--points",
                              "10", "--seed", "77");
    assert_status(graded, 0);
    assert_contains(graded.output, "pass  A\nfail  B: depth, 8 of 10 points\nfail  C: compile\n");
    const char *csv = result_file(results, "grades.csv");
    assert_contains(csv, ",1,1,hw/-main.cu,4,4,,,\"n = 1024\",1,1024,1024,");
    assert_lacks(csv, ",0\n"); // the estimate
    assert_contains(csv, ",3,typo.cu,0,4,,\"typo.cu:2:16: error: use of undeclared");
    const char *withheld = result_file(results, "feedback/E.txt");
    assert_contains(withheld, "secret inputs");
    assert_lacks(withheld, "[0]");
    for (const char *name = "ABCD"; *name; name++) {
        const char *folder =
            keep(format_text("%s/%c_%d_assignsubmission_file", class, *name, *name - 'A' + 1));
        const char *feedback = result_file(results, keep(format_text("feedback/%c.txt", *name)));
        assert_contains(WARPSTEP("check", "add-index", folder, "--partial").output, feedback);
    }
    assert_status(WARPSTEP("check", "add-index",
                           keep(format_text("%s/A_1_assignsubmission_file/hw/-main.cu", class))),
                  0);
}

TEST(an_assignment_is_graded_with_its_own_makefile) {
    const char *class = scratch_folder(), *results = scratch_folder();
    const char *solution = contents_of("tests/assignment/solution/kernel.cu");
    write_in(class, "good/lab/kernel.cu", keep(format_text("#include \"mine.h\"\n%s", solution)));
    write_in(class, "good/lab/mine.h", "");
    write_in(class, "good/lab/main.cu", "the teacher's own is used");
    write_in(class, "good/lab/smooth.h", "and so is this");
    char *unguarded = keep(format_text("%s", solution)), *guard = strstr(unguarded, "if (i < n)");
    memset(guard, ' ', strlen("if (i < n)"));
    write_in(class, "overruns.cu", unguarded);
    char *one_block = keep(format_text("%s", solution));
    *strstr(one_block, "n + 3") = '1';
    write_in(class, "short.cu", one_block);
    write_in(
        class, "host.cu",
        "#include <unistd.h>\nvoid smooth(const float *in, float *out, int n) {\n"
        "    if (!access(\"/warpstep/exercise/expected\", F_OK) || !access(\"expected\", F_OK) ||\n"
        "        !access(\"/warpstep/exercise/solution\", F_OK)) abort();\n"
        "    for (int i = 0; i < n; i++) out[i] = (in[i] + in[i + (i + 1 < n)]) / 2;\n}\n");
    Outcome outcome = WARPSTEP("grade", "tests/assignment", class, "-o", results);
    assert_status(outcome, 0);
    const char *csv = result_file(results, "grades.csv");
    static const char *const ROWS[] = {"\ngood,smooth,pass,5,",
                                       "\nhost,smooth,fail,0,host-compute,",
                                       "\noverruns,smooth,fail,0,race,", "\nshort,smooth,fail,1,"};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) assert_contains(csv, ROWS[i]);
    assert_contains(result_file(results, "feedback/short.txt"), "Failing run: ./smooth result.txt");
    assert_contains(result_file(results, "feedback/overruns.txt"), "kernel.cu:5");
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
        cmocka_unit_test(check_and_grade_agree_on_a_download),
        cmocka_unit_test(an_assignment_is_graded_with_its_own_makefile),
        cmocka_unit_test(a_class_split_over_an_array_gets_the_same_grades),
        cmocka_unit_test(nothing_is_graded_without_a_working_sandbox),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
