// Takes each barrier out of each lesson's program in turn, and expects a finding. A program is
// compiled once: in its bytecode, the barrier's line becomes a jump to what follows it.
#include "sim/check/checks.h"
#include "sim/runtime/session.h"
#include "tests/support/programs.h"

#include <glob.h>

static bool has_error(const Program *program) {
    Machine *machine = machine_create(program->module, (MachineOptions){32, .max_steps = 1000000});
    Findings findings = {0};
    Checks *checks = checks_attach(machine, &findings, CHECK_EVERYTHING);
    Session *session =
        session_run(machine, &(SessionOptions){program, .no_input = true, .capture_output = true});
    bool found = findings_have_error(&findings);
    checks_free(checks);
    machine_free(machine);
    session_free(session);
    findings_free(&findings);
    return found;
}

// Turns the barriers at a site, in every kernel, into jumps, and lists them.
static void take_out(const Module *module, Site site, Instruction ***changed) {
    for (Kernel *kernel = module->kernels;
         kernel && kernel < module->kernels + arrlen(module->kernels); kernel++)
        for (Instruction *each = kernel->code; each && each < kernel->code + arrlen(kernel->code);
             each++)
            if (each->opcode == OP_BARRIER && each->site == site && !each->size) {
                each->opcode = OP_JUMP;
                arrput(*changed, each);
            }
}

static unsigned try_barriers(const char *path) {
    char *error = NULL;
    Program *program = program_compile(
        &(CompileOptions){.sources = &path, .source_count = 1, .warp_size = 32}, &error);
    if (!program) {
        fail_msg("%s", error);
        return 0;
    }
    assert_null(program_lower_all(program));
    if (has_error(program)) fail_msg("%s has an error as it stands", path);
    unsigned tried = 0;
    for (Site site = 1; site < arrlenu(program->module->sites); site++) {
        Instruction **changed = NULL;
        take_out(program->module, site, &changed);
        if (!changed) continue;
        Place place = program->module->sites[site];
        if (!has_error(program))
            fail_msg("nothing is found without the barrier at %s:%d", path, place.line);
        for (size_t i = 0; i < arrlenu(changed); i++) changed[i]->opcode = OP_BARRIER;
        arrfree(changed);
        tried++;
    }
    program_free(program);
    return tried;
}

TEST(every_barrier_is_missed) {
    glob_t programs;
    assert_int_equal(glob("lessons/*/program.cu", 0, NULL, &programs), 0);
    glob("lessons/*/program.hip", GLOB_APPEND, NULL, &programs);
    unsigned tried = 0;
    for (size_t i = 0; i < programs.gl_pathc; i++)
        if (strstr(contents_of(programs.gl_pathv[i]), "__syncthreads()"))
            tried += try_barriers(programs.gl_pathv[i]);
    globfree(&programs);
    print_message("%u barriers\n", tried);
    assert_true(tried >= 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_barrier_is_missed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
