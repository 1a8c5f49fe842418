// trace-tool: the part of warpstep that a machine with a GPU needs, built there with cc alone.
#include "gpu/tool/instrument.h"
#include "gpu/tool/tokens.h"
#include "gpu/trace/diff.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FAILED = 2 };

static int complain(const char *path) {
    perror(path);
    return FAILED;
}

static int instrument_in_place(const struct trace *reference, const char *path) {
    char *source = read_source(path);
    FILE *out = source ? fopen(path, "w") : NULL;
    const char *slash = strrchr(path, '/');
    if (out) instrument(reference, slash ? slash + 1 : path, source, out);
    free(source);
    return out && fclose(out) == 0 ? 0 : complain(path);
}

static int instrument_files(const char *reference_path, char **paths) {
    struct trace reference;
    struct trace_error error;
    int status = trace_load(reference_path, &reference, &error) ? 0 : FAILED;
    if (status) fprintf(stderr, "%s\n", error.message);
    while (*paths && status == 0) status = instrument_in_place(&reference, *paths++);
    trace_free(&reference);
    return status;
}

static int print_hash(char **paths) {
    struct trace trace = trace_start(0, TRACE_DEFAULT_LIMITS);
    for (; *paths; paths++)
        if (!trace_add_source(&trace, *paths)) return complain(*paths);
    printf("%016" PRIx64 "\n", trace.source_hash);
    return 0;
}

int main(int count, char **arguments) {
    const char *command = count > 2 ? arguments[1] : "";
    if (strcmp(command, "instrument") == 0) return instrument_files(arguments[2], arguments + 3);
    if (strcmp(command, "hash") == 0) return print_hash(arguments + 2);
    bool all_rows = count > 2 && strcmp(arguments[2], "--all") == 0;
    if (strcmp(command, "diff") == 0 && count == 4 + all_rows)
        return trace_diff_files(arguments[count - 2], arguments[count - 1], all_rows, stdout,
                                stderr);
    fputs("usage: trace-tool diff [--all] TRACE TRACE\n"
          "       trace-tool instrument TRACE SOURCE...   (rewrites each SOURCE)\n"
          "       trace-tool hash SOURCE...\n",
          stderr);
    return FAILED;
}
