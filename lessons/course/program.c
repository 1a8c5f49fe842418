#include "lessons/course/program.h"

#include "sim/files.h"

#include <unistd.h>

// Far fewer than `run` allows, so that an endless loop in a small program is caught in a moment.
enum { LESSON_STEPS = 3 * 1000 * 1000 };

static void take_option(Loader *loader, RunOptions *options, const char *name, char *value) {
    uint64_t number = 0;
    if (!strcmp(name, "-D")) {
        arrput(options->defines, value);
    } else if (!strcmp(name, "--seed")) {
        loader_number(loader, value, 0, UINT64_MAX, &options->machine.seed);
    } else if (!strcmp(name, "--max-steps")) {
        loader_number(loader, value, 1, UINT64_MAX, &options->machine.max_steps);
    } else if (!strcmp(name, "--warp-size")) {
        if (loader_number(loader, value, 32, 64, &number) && number % 32)
            loader_fail(loader, "the warp size is 32 or 64");
        options->machine.warp_size = number;
    } else if (!strcmp(name, "--schedule")) {
        while (number < SCHEDULE_COUNT && strcmp(SCHEDULE_NAMES[number], value) != 0) number++;
        if (number == SCHEDULE_COUNT)
            loader_fail(loader, "there is no schedule '%s'", value);
        else
            options->machine.schedule = number;
    } else {
        loader_fail(loader, "'%s' is not -D, --warp-size, --schedule, --seed or --max-steps", name);
    }
}

RunOptions run_options_parse(Loader *loader, const char *text) {
    RunOptions options = {.machine = {.warp_size = 32, .max_steps = LESSON_STEPS}, .text = text};
    char **words = loader_split(loader, text);
    for (ptrdiff_t i = 0; i < arrlen(words); i++) {
        char *value = words[i];
        if (!strncmp(value, "-D", 2) && value[2]) {
            take_option(loader, &options, "-D", value + 2);
            continue;
        }
        const char *name = strsep(&value, "=");
        if (!value && i + 1 < arrlen(words)) value = words[++i];
        if (value)
            take_option(loader, &options, name, value);
        else
            loader_fail(loader, "'%s' needs a value", name);
    }
    arrfree(words);
    return options;
}

SourceText source_text_load(Loader *loader, const char *folder, const char *name,
                            const char *diff) {
    const char *outer_path = loader->path;
    unsigned outer_line = loader->line;
    SourceText source = {.text = loader_read_in(loader, folder, name), .is_edited = diff != NULL};
    source.path = loader->path;
    loader->path = outer_path;
    loader->line = outer_line;
    if (source.text && diff) source.text = loader_edit(loader, source.text, diff);
    return source;
}

bool source_texts_write(const SourceText *files, const char *folder) {
    bool written = true;
    for (const SourceText *file = files; file < END_OF(files) && written; file++) {
        char *path = format_text("%s/%s", folder, file->path);
        written = make_folders_above(path) && write_file(path, file->text, strlen(file->text));
        free(path);
    }
    return written;
}

const char *source_name_in(Loader *loader, const char *folder, const char *stem) {
    const char *hip = loader_keep(loader, format_text("%s/%s.hip", folder, stem));
    return loader_keep(loader, format_text("%s.%s", stem, access(hip, F_OK) ? "cu" : "hip"));
}
