#include "lessons/course/harness.h"

#include "lessons/course/syntax.h"
#include "sim/files.h"
#include "sim/front/compile/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <sys/stat.h>

static const char *stage_in(Loader *loader, const char *parent, const char *name, const void *bytes,
                            size_t size) {
    // Named like the cache's own entries, so that it goes with them when it has long been unused.
    const char *folder = loader_keep(
        loader, format_text("%s/%016" PRIx64 "%016zx", parent, hash_bytes(bytes, size), size));
    const char *path = loader_keep(loader, format_text("%s/%s", folder, name));
    size_t old_size;
    char *old = read_file(path, &old_size);
    bool is_there = old && old_size == size && !memcmp(old, bytes, size);
    free(old);
    utimensat(AT_FDCWD, folder, NULL, 0);
    return is_there || (make_folders(folder) && write_file(path, bytes, size)) ? path : NULL;
}

const char *stage_file(Loader *loader, const char *name, const void *bytes, size_t size) {
    char *cache = cache_default_folder();
    const char *path = cache ? stage_in(loader, cache, name, bytes, size) : NULL;
    free(cache);
    if (!path && !loader->scratch) loader->scratch = make_temporary_folder(NULL);
    if (!path && loader->scratch) path = stage_in(loader, loader->scratch, name, bytes, size);
    if (path) return path;
    loader->path = name;
    loader->line = 0;
    loader_fail(loader, "cannot write it in the cache or in TMPDIR: %s", strerror(errno));
    return NULL;
}

const char *source_text_file(Loader *loader, const SourceText *source) {
    if (!source->is_edited) return source->path;
    return stage_file(loader, path_name(source->path), source->text, strlen(source->text));
}

CompileOptions compile_options_for(Loader *loader, const char *file, const SourceText *source,
                                   const RunOptions *options) {
    const char *paths[] = {file, dirname(loader_keep(loader, format_text("%s", source->path)))};
    const char *const *kept = (void *)loader_keep(loader, duplicate(paths, sizeof paths));
    return (CompileOptions){.sources = &kept[0],
                            .source_count = 1,
                            .defines = (const char *const *)options->defines,
                            .define_count = arrlenu(options->defines),
                            .include_folders = &kept[1],
                            .include_folder_count = 1,
                            .warp_size = options->machine.warp_size};
}

void append_line_marker(char **text, const char *path) {
    append_text(text, "\n#line 1 \"");
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++) {
        if (*byte < ' ' || *byte == '"' || *byte == '\\')
            append_text(text, "\\%03o", *byte);
        else
            append_bytes(text, byte, 1);
    }
    append_text(text, "\"\n");
}

// "in, out, n", or "in, out", or "int *in, int *out".
static void append_names(char **text, const Exercise *exercise, bool arrays_only, bool with_types) {
    const char *comma = "";
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++) {
        const Argument *argument = &exercise->arguments[i];
        if (arrays_only && !argument->is_array) continue;
        append_text(text, "%s%s%s%s", comma, with_types ? argument->type.name : "",
                    with_types ? " *" : "", argument->name);
        comma = ", ";
    }
}

static void append_marker_launch(char **text, const Exercise *exercise) {
    append_text(text, "    if (warpstep_wait(warpstep_case)) warpstep_marker<<<1, 1>>>(");
    append_names(text, exercise, true, false);
    append_text(text, ");\n    warpstep_wait(warpstep_case);\n");
}

static void append_main(char **text, const Exercise *exercise, bool compares) {
    const Argument *arguments = exercise->arguments;
    // The answer's macros are still in force.
    for (ptrdiff_t i = 0; i < arrlen(arguments); i++)
        append_text(text, "#undef %s\n", arguments[i].name);
    append_text(text, "__global__ void warpstep_marker(");
    append_names(text, exercise, true, true);
    append_text(text, ") {}\nint main(int argc, char **argv) {\n"
                      "    WarpstepCase warpstep_case = warpstep_open(argc, argv);\n");
    for (ptrdiff_t i = 0; i < arrlen(arguments); i++) {
        const char *type = arguments[i].type.name, *name = arguments[i].name;
        if (!arguments[i].is_array)
            append_text(text, "    %s %s = warpstep_%s(warpstep_case);\n", type, name,
                        arguments[i].type.kind == TYPE_FLOAT ? "real" : "number");
        else
            append_text(text, "    %s *%s = warpstep_array<%s>(warpstep_case, %d);\n", type, name,
                        type, arguments[i].is_filled);
    }
    append_marker_launch(text, exercise);
    append_text(text, "    %s(", exercise->function);
    append_names(text, exercise, false, false);
    append_text(text, ");\n");
    append_marker_launch(text, exercise);
    for (ptrdiff_t i = 0; compares && i < arrlen(arguments); i++)
        if (arguments[i].is_compared)
            append_text(text, "    warpstep_compare<%s>(warpstep_case, %td, %d);\n",
                        arguments[i].type.name, i, arguments[i].is_unordered);
    append_text(text, "}\n");
}

// Only a function that is really called main may end without a return, and the answer's is renamed.
static void append_answer(char **text, const char *answer) {
    const char *rest = answer;
    for (Token token = first_token(answer); token.length; token = token_after(token)) {
        if (!token_is(token, "int") || !token_is(token_after(token), "main")) continue;
        token = token_after(token_closing(token_after(token_after(token))));
        if (!token_is(token, "{")) continue;
        token = token_closing(token);
        append_text(text, "%.*s%s", (int)(token.text - rest), rest,
                    token.length ? "return 0; " : "");
        rest = token.text;
    }
    append_text(text, "%s", rest);
}

const char *harness_text(Exercise *exercise, const char *answer, const char *path, bool compares) {
    char *text = NULL;
    if (!strcmp(path_extension(path), ".hip")) append_text(&text, "#include <hip/hip_runtime.h>\n");
    append_text(&text, "#include <warpstep/exercise.h>");
    append_line_marker(&text, path);
    append_answer(&text, answer);
    append_text(&text, "\n\n#undef main");
    if (exercise->driver) {
        append_line_marker(
            &text, loader_keep(&exercise->loader, format_text("%s/driver.cu", exercise->folder)));
        append_text(&text, "%s\n", exercise->driver);
    }
    append_line_marker(&text, HARNESS_FILE);
    append_main(&text, exercise, compares);
    const char *kept = loader_keep(&exercise->loader, format_text("%s", text));
    arrfree(text);
    return kept;
}
