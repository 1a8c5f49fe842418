// The pages read well with no script. lessons/site/site.js adds the marking, and turns the links to
// replays into frames.
#include "lessons/course/exercise.h"
#include "lessons/course/html.h"
#include "lessons/course/lesson_run.h"
#include "lessons/course/site.h"
#include "sim/files.h"

static const char *title_of(const CourseEntry *entry, const Lesson *lesson) {
    return lesson->title ? lesson->title : entry->name;
}

static void begin_page(char **html, const char *title) {
    append_text(html, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                      "<link rel=\"icon\" href=\"data:,\">\n"
                      "<link rel=\"stylesheet\" href=\"site.css\">\n"
                      "<script defer src=\"marking.js\"></script>\n"
                      "<script defer src=\"site.js\"></script>\n<title>");
    html_text(html, title);
    append_text(html, "</title>\n");
}

static void add_tagged(char **html, const char *tag, const char *text) {
    append_text(html, "<%s>", tag);
    html_text(html, text);
    append_text(html, "</%s>\n", tag);
}

static void add_link(char **html, const char *before, const CourseEntry *entry,
                     const Lesson *lesson) {
    append_text(html, "<a href=\"lesson-");
    html_path_part(html, entry->name);
    append_text(html, ".html\">%s", before);
    html_text(html, title_of(entry, lesson));
    append_text(html, "</a>");
}

// ---- The index

static const char *part_of(const CourseEntry *entry, const Lesson *lesson) {
    return entry->part ? entry->part : lesson->part ? lesson->part : "";
}

char *site_index_page(const CourseEntry *entries, const Lesson *lessons) {
    char *html = NULL;
    begin_page(&html, "Learn GPU programming");
    append_text(&html,
                "<main class=\"contents\">\n<h1>Learn GPU programming</h1>\n"
                "<p>Read, predict, and step through real kernels, thread by thread. You need "
                "no GPU, and nothing installed until you want the exercises checked.</p>\n");
    for (ptrdiff_t i = 0; i < arrlen(entries); i++) {
        const Track *track = entries[i].track;
        const char *part = part_of(&entries[i], &lessons[i]);
        bool starts_track = !i || track != entries[i - 1].track;
        bool starts_part =
            starts_track || strcmp(part, part_of(&entries[i - 1], &lessons[i - 1])) != 0;
        if (starts_part && i) append_text(&html, "</ul>\n");
        if (starts_track && (track || i))
            add_tagged(&html, "h2", track ? track->title : "Other lessons");
        if (starts_track && track) add_tagged(&html, "p", track->about);
        if (starts_part && *part) add_tagged(&html, "h3", part);
        append_text(&html, "%s<li>", starts_part ? "<ul>\n" : "");
        add_link(&html, "", &entries[i], &lessons[i]);
        append_text(&html, "</li>\n");
    }
    append_text(&html, "</ul>\n</main>\n</html>\n");
    return html;
}

// ---- A lesson

static void add_stop(char **html, const CourseEntry *entry, LessonStop stop) {
    char *place = lesson_stop_place(stop);
    append_text(html, "<a class=\"stop\" href=\"replays/");
    html_path_part(html, entry->name);
    append_text(html, "-%zu.html#", stop.program);
    html_text(html, place);
    append_text(html, "\">Open this moment in a page of its own</a>\n");
    arrfree(place);
}

static void begin_answer(char **html, const Slide *question) {
    append_text(html, "<details class=\"answer\"");
    if (question->choices) append_text(html, " data-choice=\"%u\"", question->right_choice);
    if (question->answer) {
        append_text(html, " data-answer=\"");
        html_text(html, question->answer);
        append_text(html, "\"");
    }
    append_text(html, "><summary>Answer</summary>\n");
}

static void add_slide(char **html, const CourseEntry *entry, const Lesson *lesson,
                      const Slide *slide) {
    for (size_t i = slide->fresh; i < slide->end;) {
        const Paragraph *paragraph = &lesson->paragraphs[i];
        if (paragraph->kind == PARAGRAPH_HEADING && paragraph->level == 2)
            append_text(html, "</div></section>\n<section><div class=\"text\">\n");
        if (paragraph->kind == PARAGRAPH_FOLD) begin_answer(html, slide - 1);
        if (paragraph->kind == PARAGRAPH_FOLD_END) append_text(html, "</details>\n");
        if (paragraph->kind == PARAGRAPH_DIRECTIVE && !strcmp(paragraph->words[0], "stop"))
            add_stop(html, entry, slide->stop);
        i = html_block(html, lesson->paragraphs, i);
    }
}

static void add_source(char **html, const char *title, const char *text) {
    append_text(html, "<details>");
    add_tagged(html, "summary", title);
    html_code(html, "", text);
    append_text(html, "</details>\n");
}

static void add_sources(char **html, const CourseEntry *entry) {
    Loader loader = {0};
    char **names = list_folder(entry->folder);
    append_text(html, "<section><div class=\"text\">\n<h2>The programs</h2>\n");
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        const char *extension = path_extension(names[i]);
        bool is_source = !strcmp(extension, ".cu") || !strcmp(extension, ".hip");
        // A folder may be its own exercise, whose answers stay private.
        bool is_answer = entry->exercise_folder && !strcmp(entry->exercise_folder, entry->folder) &&
                         !starts_with(names[i], "program.");
        const char *text =
            is_source && !is_answer ? loader_read_in(&loader, entry->folder, names[i]) : NULL;
        if (text) add_source(html, names[i], text);
    }
    append_text(html, "</div></section>\n");
    free_texts(names);
    loader_free(&loader);
}

static void add_task(char **html, const Exercise *exercise, const Task *task, SourceText starter) {
    append_text(html, "<section><div class=\"text\">\n<h2>Exercise: ");
    html_text(html, task->title);
    append_text(html, "</h2>\n");
    for (size_t i = 1, hints = 0; i < arrlenu(task->paragraphs);
         i = html_block(html, task->paragraphs, i)) {
        if (task->paragraphs[i].kind == PARAGRAPH_FOLD)
            append_text(html, "<details><summary>Hint %zu</summary>\n", ++hints);
        if (task->paragraphs[i].kind == PARAGRAPH_FOLD_END) append_text(html, "</details>\n");
    }
    add_source(html, "The starter", starter.text);
    append_text(html, "<p>With warpstep installed, <code>warpstep check ");
    html_text(html, exercise->name);
    append_text(html,
                "</code> gives you the starter and checks your answer.</p>\n</div></section>\n");
}

static void add_exercise(char **html, const char *folder, char **problems) {
    Exercise exercise;
    Task task = {0};
    SourceText starter = {0};
    if (exercise_load(&exercise, folder) && task_load(&task, &exercise))
        starter = exercise_starter(&exercise);
    if (starter.text)
        add_task(html, &exercise, &task, starter);
    else
        append_text(problems, "%s\n", exercise.loader.error);
    task_free(&task);
    exercise_free(&exercise);
}

static void add_navigation(char **html, const CourseEntry *entries, const Lesson *lessons,
                           size_t index) {
    append_text(html, "<nav><a href=\"index.html\">All lessons</a>");
    if (index) add_link(html, "Back: ", &entries[index - 1], &lessons[index - 1]);
    if (index + 1 < arrlenu(entries))
        add_link(html, "Next: ", &entries[index + 1], &lessons[index + 1]);
    append_text(html, "</nav>\n");
}

char *site_lesson_page(const CourseEntry *entries, const Lesson *lessons, size_t index,
                       char **problems) {
    const CourseEntry *entry = &entries[index];
    const Lesson *lesson = &lessons[index];
    char *html = NULL;
    begin_page(&html, title_of(entry, lesson));
    add_navigation(&html, entries, lessons, index);
    append_text(&html, "<main>\n");
    if (entry->has_lesson) {
        append_text(&html, "<section><div class=\"text\">\n");
        for (const Slide *slide = lesson->slides; slide < END_OF(lesson->slides); slide++)
            add_slide(&html, entry, lesson, slide);
        append_text(&html, "</div></section>\n");
        add_sources(&html, entry);
    }
    if (entry->exercise_folder) add_exercise(&html, entry->exercise_folder, problems);
    append_text(&html, "</main>\n");
    add_navigation(&html, entries, lessons, index);
    append_text(&html, "</html>\n");
    return html;
}
