// Checks the times that a lesson quotes. Its timed.cu prints lines of "NAME: TIME"; the simulator's
// run gives the estimates, and timed.h100.txt keeps what a real GPU printed.
#include "lessons/course/audit.h"
#include "sim/process.h"
#include "sim/resources.h"

#include <math.h>

// The text rounds an estimate, and stays true while the model is refined.
static const double ESTIMATE_MARGIN = 1.25;

static double time_named(const char *output, const char *name) {
    size_t length = strlen(name);
    for (const char *line = output; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (!strncmp(line, name, length) && line[length] == ':')
            return strtod(line + length + 1, NULL);
    }
    return NAN;
}

// As the learner would run it, so that a large launch is sampled as theirs is.
static const char *run_timed_program(FILE *problems, Lesson *lesson) {
    Loader *loader = &lesson->loader;
    const char *self = loader_keep(loader, own_executable());
    const char *path = loader_keep(loader, format_text("%s/timed.cu", lesson->folder));
    char *output = NULL;
    int status = self ? process_capture((const char *[]){self, "run", path, NULL}, &output) : -1;
    loader_keep(loader, output);
    if (status) (void)fprintf(problems, "%s: it fails:\n%.600s\n", path, output ? output : "");
    return status ? NULL : output;
}

void audit_times(FILE *problems, Lesson *lesson) {
    const char *estimates = run_timed_program(problems, lesson), *recorded = NULL;
    for (const Claim *claim = lesson->claims; estimates && claim < END_OF(lesson->claims);
         claim++) {
        if (claim->kind != CLAIM_ESTIMATE && claim->kind != CLAIM_RECORDED_TIME) continue;
        bool is_estimate = claim->kind == CLAIM_ESTIMATE;
        if (!is_estimate && !recorded)
            recorded = loader_read_in(&lesson->loader, lesson->folder, "timed.h100.txt");
        if (!is_estimate && !recorded) {
            (void)fprintf(problems, "%s\n", lesson->loader.error);
            return;
        }
        double time = time_named(is_estimate ? estimates : recorded, strchr(claim->what, '.') + 1);
        double quoted = strtod(claim->text, NULL), margin = is_estimate ? ESTIMATE_MARGIN : 1;
        if (!(quoted <= time * margin && time <= quoted * margin))
            (void)fprintf(problems, "%s/lesson.md:%u: %s is quoted as `%s`, and is `%g`\n",
                          lesson->folder, claim->line, claim->what, claim->text, time);
    }
}
