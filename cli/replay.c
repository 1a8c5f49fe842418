// Records a run and writes a web page that steps through it.
#include "cli/debugging.h"
#include "cli/sampling.h"
#include "sim/files.h"
#include "tui/canvas.h"
#include "web/page.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

// "scan.html" in the present folder, for "homework/scan.cu". The caller frees it.
static char *page_path(const Invocation *invocation) {
    const char *given = option_text(invocation, "output"),
               *name = path_name(invocation->operands[0]);
    if (given) return format_text("%s", given);
    return format_text("%.*s.html", (int)(strlen(name) - strlen(path_extension(name))), name);
}

// Only an earlier page is replaced, so `-o scan.cu` and `-o index.html` cost nobody any work.
static bool may_write(const char *path) {
    struct stat status;
    if (is_source_name(path)) return !complain("-o would write a page to the source file %s", path);
    if (stat(path, &status) != 0) return true;
    if (!S_ISREG(status.st_mode))
        return !complain("-o takes a file's name, and %s is no plain file", path);
    char *text = read_file(path, NULL);
    bool is_ours = text && (!*text || is_replay_page(text));
    free(text);
    return is_ours ||
           !complain("%s exists and is not a page that replay wrote; name another with -o", path);
}

static bool write_page(Debugging *debugging, Debugger *debugger, const char *path) {
    const char **places = option_texts(debugging->simulation.invocation, "at");
    char *error = NULL, *html = replay_page(debugger, places, arrlenu(places), &error);
    progress_bar_clear(&debugging->display.bar);
    bool is_written = html && write_file(path, html, arrlenu(html));
    if (!html)
        complain("%s", error);
    else if (!is_written)
        complain("cannot write %s: %s", path, strerror(errno));
    else
        complain("wrote %s (%zu KB)", path, (arrlenu(html) + 999) / 1000);
    free(error);
    arrfree(html);
    arrfree(places);
    return is_written;
}

static int replay_to(const Invocation *invocation, const char *path) {
    Debugging debugging;
    Debugger *debugger = debugging_open(&debugging, invocation, true);
    int status = EXIT_USAGE;
    if (debugger) {
        const SessionOutcome *outcome = debugger->recording->outcome;
        (void)fputs(debugger->program->warnings, stderr);
        if (outcome->output) (void)fwrite(outcome->output, 1, outcome->output_size, stdout);
        status = debugging_report(&debugging, debugger);
        if (!write_page(&debugging, debugger, path)) status = EXIT_USAGE;
    }
    debugger_close(debugger);
    debugging_close(&debugging);
    return status;
}

static int replay_program(const Invocation *invocation) {
    canvas_set_locale();
    char *path = page_path(invocation);
    int status = may_write(path) ? replay_to(invocation, path) : EXIT_USAGE;
    free(path);
    return status;
}

static const Option REPLAY_OPTIONS[] = {
    {"output", 'o', "PAGE", .help = "where to write it (default: the program's name and .html)"},
    {"at", 0, "PLACE", .help = "hold this place too; the page opens at the first"},
    {"hardware", 0, "TRACE", .help = "show a GPU's trace under the simulator's rows"},
    {"max-history", 0, "MIB", "memory for the recording (default 1024)", 1, 1 << 24},
    {0},
};

const Command REPLAY_COMMAND = {
    .name = "replay",
    .operands = "FILE... [-- ARGS]",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .passes_arguments = true,
    .summary = "write a web page that steps through a program's kernels",
    .details = "The page is one file, and works offline. Of a large run it holds a few blocks,\n"
               "and says which. Output, findings and exit status are those of `warpstep run`.\n",
    .example = "warpstep replay scan.cu -o scan.html",
    .options = {REPLAY_OPTIONS, SOURCE_OPTIONS, SIMULATION_OPTIONS, SAMPLING_OPTIONS},
    .main = replay_program,
};
