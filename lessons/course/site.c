#include "lessons/course/site.h"

#include "lessons/course/harness.h"
#include "lessons/course/lesson_run.h"
#include "lessons/course/pool.h"
#include "sim/files.h"
#include "sim/process.h"
#include "sim/resources.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

enum { REPLAY_SECONDS = 600 };

// It marks a folder as ours to write in again.
static const char MARKER[] = ".warpstep-site";

typedef struct {
    size_t entry, program;
} Replay;

typedef struct {
    const CourseEntry *entries;
    Lesson *lessons;
    const char *folder;
    Replay *replays; // stb_ds array
    char *problems;
} Website;

// ---- Replays

static bool stops_in(const Slide *slide, size_t program) {
    return slide->moves && slide->stop.program == program;
}

static void plan_replays(Website *site, size_t entry) {
    const Lesson *lesson = &site->lessons[entry];
    for (size_t program = 0; program < arrlenu(lesson->programs); program++) {
        bool is_shown = false;
        for (const Slide *slide = lesson->slides; slide < END_OF(lesson->slides); slide++)
            is_shown |= stops_in(slide, program);
        if (is_shown) arrput(site->replays, ((Replay){entry, program}));
    }
}

// The command `warpstep replay`, with the program's options and an --at for each of its stops.
static const char **replay_command(Lesson *lesson, size_t index, const char *page) {
    Loader *loader = &lesson->loader;
    const LessonProgram *program = &lesson->programs[index];
    const char *head[] = {
        loader_keep(loader, own_executable()),
        "replay",
        "-o",
        page,
        "--max-steps",
        loader_keep(loader,
                    format_text("%llu", (unsigned long long)program->options.machine.max_steps)),
        "-I",
        dirname(loader_keep(loader, format_text("%s", program->source.path))),
        source_text_file(loader, &program->source)};
    const char **command = NULL;
    char **options = loader_split(loader, program->options.text);
    for (size_t i = 0; i < COUNT_OF(head); i++) arrput(command, head[i]);
    for (ptrdiff_t i = 0; i < arrlen(options); i++) arrput(command, options[i]);
    arrfree(options);
    for (const Slide *slide = lesson->slides; slide < END_OF(lesson->slides); slide++) {
        if (!stops_in(slide, index)) continue;
        char *place = lesson_stop_place(slide->stop);
        arrput(command, loader_keep(loader, format_text("--at=%s", place)));
        arrfree(place);
    }
    arrput(command, "--");
    for (ptrdiff_t i = 1; i < arrlen(program->arguments); i++)
        arrput(command, program->arguments[i]);
    return command;
}

static bool write_replay(void *context, size_t index, FILE *problems) {
    const Website *site = context;
    Replay replay = site->replays[index];
    Lesson *lesson = &site->lessons[replay.entry];
    const char *page =
        loader_keep(&lesson->loader, format_text("%s/replays/%s-%zu.html", site->folder,
                                                 site->entries[replay.entry].name, replay.program));
    const char **command = replay_command(lesson, replay.program, page);
    char *output = NULL;
    (void)unlink(page);
    // A program with a finding exits with 1, so only the page itself tells of success.
    if (*command && !lesson->loader.error) process_capture(command, &output);
    if (access(page, F_OK))
        (void)fprintf(problems, "%s/lesson.md: '%s' has no replay:\n%.2000s\n", lesson->folder,
                      lesson->programs[replay.program].name, output ? output : "");
    free(output);
    arrfree(command);
    loader_free(&lesson->loader);
    return true;
}

static void finish_replay(void *context, size_t index, WorkResult *result) {
    Website *site = context;
    if (*result->report) append_text(&site->problems, "%s", result->report);
    if (!result->succeeded)
        append_text(&site->problems, "%s: a replay %s\n",
                    site->entries[site->replays[index].entry].folder,
                    result->timed_out ? "took too long" : "crashed");
}

// ---- Pages

// Frees the text.
static void write_page(Website *site, const char *name, char *text) {
    char *path = format_text("%s/%s", site->folder, name);
    if (!write_file(path, text, arrlenu(text)))
        append_text(&site->problems, "cannot write %s: %s\n", path, strerror(errno));
    free(path);
    arrfree(text);
}

static void prepare_folder(Website *site) {
    char *marker = format_text("%s/%s", site->folder, MARKER);
    char *replays = format_text("%s/replays", site->folder), **names = list_folder(site->folder);
    if (names && access(marker, F_OK))
        append_text(&site->problems, "%s holds other files; name a new or empty folder\n",
                    site->folder);
    else if (!make_folders(replays) || !write_file(marker, "", 0) ||
             !copy_resource("lessons/site", site->folder, "."))
        append_text(&site->problems, "cannot write in '%s': %s\n", site->folder, strerror(errno));
    free_texts(names);
    free(replays);
    free(marker);
}

static void write_pages(Website *site) {
    write_page(site, "index.html", site_index_page(site->entries, site->lessons));
    for (size_t i = 0; i < arrlenu(site->entries); i++) {
        // A lesson that several tracks list has one page, with its neighbours in the first.
        bool is_repeat = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_repeat |= !strcmp(site->entries[earlier].name, site->entries[i].name);
        if (is_repeat) continue;
        char *name = format_text("lesson-%s.html", site->entries[i].name);
        write_page(site, name, site_lesson_page(site->entries, site->lessons, i, &site->problems));
        free(name);
        plan_replays(site, i);
    }
}

char *site_write(const CourseEntry *entries, const char *folder, unsigned at_once,
                 const volatile sig_atomic_t *interrupt) {
    size_t count = arrlenu(entries);
    Website site = {entries, allocate(count, sizeof(Lesson)), .folder = folder};
    for (size_t i = 0; i < count; i++)
        if (entries[i].has_lesson && !lesson_load(&site.lessons[i], entries[i].folder))
            append_text(&site.problems, "%s\n", site.lessons[i].loader.error);
    if (!site.problems) prepare_folder(&site);
    if (!site.problems) write_pages(&site);
    Pool pool = {&site, write_replay, finish_replay, at_once, REPLAY_SECONDS, interrupt};
    if (!site.problems && !pool_run(&pool, arrlenu(site.replays)))
        append_text(&site.problems, "stopped before all the replays were written\n");
    for (size_t i = 0; i < count; i++) lesson_free(&site.lessons[i]);
    free(site.lessons);
    arrfree(site.replays);
    return site.problems;
}
