// Holds a track to its order: no lesson may use a term of the glossary before one has taught it.
// A lesson teaches a term by setting it in bold.
#include "lessons/course/audit.h"
#include "sim/resources.h"

#include <ctype.h>
#include <strings.h>

enum { MOST_TRACKS_BEFORE = 16 };

typedef struct {
    const char *text;
    bool is_taught;
} Term;

typedef struct {
    char **problems;
    Term *terms; // stb_ds array
    bool reports;
} Checker;

// The first column of the tables under the glossary's first `##` heading.
static Term *read_glossary(Loader *loader) {
    Term *terms = NULL;
    char *path = resource_path("docs/glossary.md");
    const char *markdown = path ? loader_read(loader, path) : NULL;
    free(path);
    Paragraph *paragraphs = markdown ? document_parse(loader, markdown) : NULL;
    for (ptrdiff_t i = 0, sections = 0; i < arrlen(paragraphs) && sections < 2; i++) {
        const Paragraph *row = &paragraphs[i];
        sections += row->kind == PARAGRAPH_HEADING && row->level == 2;
        if (row->kind != PARAGRAPH_ROW || row->is_table_head || !row->spans) continue;
        for (char *rest = loader_keep(loader, format_text("%s", row->spans[0].text)); rest;) {
            const char *name = strsep(&rest, ",");
            name += strspn(name, " ");
            if (*name) arrput(terms, ((Term){name, false}));
        }
    }
    document_free(paragraphs);
    return terms;
}

// As whole words, in any case, and perhaps in the plural.
static bool has_term(const char *text, const char *term) {
    size_t length = strlen(term);
    for (const char *at = text; *at; at++) {
        if (strncasecmp(at, term, length) != 0 || (at > text && isalnum((unsigned char)at[-1])))
            continue;
        const char *end = at + length;
        end += *end == 's' ? 1 : starts_with(end, "es") ? 2 : 0;
        if (!isalnum((unsigned char)*end)) return true;
    }
    return false;
}

// A paragraph may use a term that it teaches, and a heading may announce one.
static void check_paragraph(Checker *checker, const char *path, const Paragraph *paragraph) {
    if (paragraph->kind != PARAGRAPH_TEXT && paragraph->kind != PARAGRAPH_ROW) return;
    for (Term *term = checker->terms; term < END_OF(checker->terms); term++) {
        const Span *use = NULL;
        for (const Span *span = paragraph->spans;
             !term->is_taught && span < END_OF(paragraph->spans); span++) {
            if (span->style & SPAN_CODE || !has_term(span->text, term->text)) continue;
            term->is_taught = span->style & SPAN_STRONG;
            if (!use) use = span;
        }
        if (!use || term->is_taught) continue;
        if (checker->reports)
            append_text(checker->problems,
                        "%s:%u: '%s' is used before a lesson of the track teaches it in bold\n",
                        path, use->line, term->text);
        term->is_taught = true; // once is enough
    }
}

static void check_file(Checker *checker, const char *folder, const char *name) {
    Loader loader = {0};
    const char *markdown = loader_read_in(&loader, folder, name);
    Paragraph *paragraphs = markdown ? document_parse(&loader, markdown) : NULL;
    for (ptrdiff_t i = 0; i < arrlen(paragraphs); i++)
        check_paragraph(checker, loader.path, &paragraphs[i]);
    document_free(paragraphs);
    loader_free(&loader);
}

static void check_lessons(Checker *checker, const Track *track) {
    CourseEntry *catalog = track_catalog(track);
    for (const TrackStep *step = track->steps; step < END_OF(track->steps); step++) {
        const CourseEntry *entry = catalog_find(catalog, step->lesson);
        if (!entry && checker->reports)
            append_text(checker->problems, "%s:%u: there is no lesson '%s'\n", track->path,
                        step->line, step->lesson);
        if (entry && entry->has_lesson) check_file(checker, entry->folder, "lesson.md");
        if (entry && entry->exercise_folder) check_file(checker, entry->exercise_folder, "task.md");
    }
    catalog_free(catalog);
}

char *audit_track(const Track *track, const Track *others) {
    char *problems = NULL;
    if (track->loader.error) {
        append_text(&problems, "%s\n", track->loader.error);
        return problems;
    }
    const Track *chain[MOST_TRACKS_BEFORE + 1] = {track};
    Track *course = tracks_of_course();
    size_t count = 1;
    for (const char *name; !problems && (name = chain[count - 1]->after);) {
        const Track *earlier = track_find(others, name);
        if (!earlier) earlier = track_find(course, name);
        if (!earlier)
            append_text(&problems, "%s: there is no track '%s'\n", chain[count - 1]->path, name);
        else if (count == COUNT_OF(chain))
            append_text(&problems, "%s: its 'after' lines go round in a circle\n", track->path);
        else
            chain[count++] = earlier;
    }
    Loader loader = {0};
    Checker checker = {&problems, .terms = read_glossary(&loader)};
    for (bool is_whole = !problems; is_whole && count--;) {
        checker.reports = !count;
        check_lessons(&checker, chain[count]);
    }
    arrfree(checker.terms);
    loader_free(&loader);
    tracks_free(course);
    return problems;
}
