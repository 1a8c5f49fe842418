#include "tests/support/test.h"

#include "sim/process.h"

#include <stdio.h>
#include <unistd.h>

static char **kept_texts, **kept_folders;
static pid_t keeper;

static void release_kept(void) {
    if (getpid() != keeper) return;
    for (size_t i = 0; i < arrlenu(kept_folders); i++) remove_tree(kept_folders[i]);
    arrfree(kept_folders);
    free_texts(kept_texts);
}

char *keep(char *text) {
    assert_non_null(text);
    if (!kept_texts) {
        keeper = getpid();
        assert_int_equal(atexit(release_kept), 0);
    }
    arrput(kept_texts, text);
    return text;
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if (text && (strstr(text, part) != NULL) == wanted) return;
    (void)fprintf(stderr, "%s \"%s\" in:\n%s\n", wanted ? "Missing" : "Unwanted", part,
                  text ? text : "NULL");
    _fail(file, line);
}

size_t count_occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part)) count++;
    return count;
}

const char *scratch_folder(void) {
    char *folder = keep(make_temporary_folder(NULL));
    arrput(kept_folders, folder);
    return folder;
}

const char *write_in(const char *folder, const char *name, const char *text) {
    const char *path = keep(format_text("%s/%s", folder, name));
    assert_true(make_folders(keep(strndup(path, path_name(path) - path))));
    FILE *file = fopen(path, "wb");
    assert_true(file && fputs(text, file) >= 0);
    assert_true(file && !fclose(file));
    return path;
}

const char *scratch_file(const char *name, const char *text) {
    return write_in(scratch_folder(), name, text);
}

const char *contents_of(const char *path) {
    char *text = read_file(path, NULL);
    if (!text) fail_msg("cannot read %s", path);
    return keep(text);
}

const char *warpstep_path(void) {
    const char *path = getenv("WARPSTEP");
    return keep(realpath(path ? path : "build/warpstep", NULL));
}

Outcome run_arguments(Surroundings surroundings, const char *const *arguments) {
    const char *folder = scratch_folder();
    Streams streams = {write_in(folder, "input", surroundings.input ? surroundings.input : ""),
                       write_in(folder, "output", ""), write_in(folder, "errors", "")};
    const char *script = keep(format_text("cd \"$0\" || exit\n%s\nexec \"$@\"",
                                          surroundings.setup ? surroundings.setup : ""));
    const char *where = surroundings.folder ? surroundings.folder : ".";
    const char *start[] = {"timeout", "-k", "5", "120", "sh", "-c", script, where};
    const char **command = NULL;
    for (size_t i = 0; i < COUNT_OF(start); i++) arrput(command, start[i]);
    for (; *arguments; arguments++) arrput(command, *arguments);
    arrput(command, NULL);
    int status = process_wait(process_start(command, streams));
    arrfree(command);
    return (Outcome){status, contents_of(streams.output), contents_of(streams.errors)};
}

void check_status(Outcome outcome, int wanted, const char *file, int line) {
    if (outcome.status == wanted) return;
    (void)fprintf(stderr, "Exit status %d, not %d.\nOutput:\n%.4000s\nErrors:\n%.4000s\n",
                  outcome.status, wanted, outcome.output, outcome.errors);
    _fail(file, line);
}
