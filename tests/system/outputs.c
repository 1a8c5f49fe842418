// No slip of the command line costs a file, and no failure to write goes unsaid.
#include "tests/support/test.h"

static const char SOURCE[] =
    "#include \"value.h\"\n__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n";
static const char HEADER[] = "// my header\n", MAKEFILE[] = "# my rules\n";

// In the script, $0 is warpstep.
static Outcome run_script(const char *folder, const char *script) {
    return RUN_IN(((Surroundings){.folder = folder, .setup = "export WARPSTEP_WORK=$PWD/work"}),
                  "sh", "-c", script, warpstep_path());
}

TEST(a_users_file_is_never_an_output) {
    static const char *const CASES[][2] = {
        {"\"$0\" check running-max --json a.cu", "would overwrite"},
        {"\"$0\" run a.cu --trace value.h", "would overwrite"},
        {"\"$0\" show a.cu --json Makefile", "would overwrite"},
        {"\"$0\" export a.cu --trace-only -o value.h", "would overwrite"},
        {"ln -s a.cu soft.json; \"$0\" run a.cu --json soft.json", "would overwrite"},
        {"ln a.cu hard.json; \"$0\" run a.cu --json hard.json", "would overwrite"},
        {"\"$0\" with nvcc a.cu -o value.h", "would overwrite"},
        {"\"$0\" audit 1 --export .", "Makefile would be replaced"},
        {"\"$0\" run a.cu --trace both --json both", "both name"},
        {"\"$0\" show a.cu >/dev/full", "cannot write the output"},
    };
    const char *folder = scratch_folder(), *source = write_in(folder, "a.cu", SOURCE);
    const char *header = write_in(folder, "value.h", HEADER),
               *makefile = write_in(folder, "Makefile", MAKEFILE);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Outcome outcome = run_script(folder, CASES[i][0]);
        assert_int_not_equal(outcome.status, 0);
        assert_contains(outcome.errors, CASES[i][1]);
    }
    assert_string_equal(contents_of(source), SOURCE);
    assert_string_equal(contents_of(header), HEADER);
    assert_string_equal(contents_of(makefile), MAKEFILE);
}

TEST(a_second_export_spares_an_edited_job) {
    const char *folder = scratch_folder();
    write_in(folder, "a.cu", SOURCE);
    write_in(folder, "value.h", HEADER);
    assert_status(run_script(folder, "\"$0\" export a.cu -o out && \"$0\" export a.cu -o out"), 0);
    Outcome outcome = run_script(
        folder, "sleep 0.02; echo '#SBATCH -A mine' >>out/job.slurm; \"$0\" export a.cu -o out");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "job.slurm was edited");
    assert_contains(contents_of(keep(format_text("%s/out/job.slurm", folder))), "-A mine");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_users_file_is_never_an_output),
        cmocka_unit_test(a_second_export_spares_an_edited_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
