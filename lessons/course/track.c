#include "lessons/course/track.h"

#include "sim/files.h"

#include <libgen.h>

enum { TRACK_FORMAT = 1 };
static const char EXTENSION[] = ".track";

// ---- The file

static void read_line(Track *track, char *line, const char **part) {
    Loader *loader = &track->loader;
    char *word = strsep(&line, " \t");
    const char *rest = line ? line + strspn(line, " \t") : "";
    if (!strcmp(word, "title"))
        track->title = rest;
    else if (!strcmp(word, "about"))
        track->about = rest;
    else if (!strcmp(word, "after"))
        track->after = rest;
    else if (!strcmp(word, "part"))
        *part = rest;
    else if (!strcmp(word, "lesson"))
        arrput(track->steps, ((TrackStep){rest, *part, loader->line}));
    else
        loader_fail(loader, "a line starts with title, about, after, part or lesson, not '%s'",
                    word);
}

static char *trimmed(char *line) {
    size_t length = strlen(line);
    while (length && strchr(" \t", line[length - 1])) line[--length] = '\0';
    return line + strspn(line, " \t");
}

static Track track_load(const char *path) {
    Track track = {.about = ""};
    Loader *loader = &track.loader;
    const char *file = path_name(path), *part = "";
    track.title = track.name =
        loader_keep(loader, format_text("%.*s", (int)(strlen(file) - strlen(EXTENSION)), file));
    char *text = loader_read(loader, path), **lines = text ? split_lines(text) : NULL;
    track.path = loader->path;
    bool has_format = false;
    for (ptrdiff_t i = 0; i < arrlen(lines) && !loader->error; i++) {
        char *line = trimmed(lines[i]);
        loader->line = i + 1;
        if (!*line || *line == '#') continue;
        if (has_format)
            read_line(&track, line, &part);
        else if (starts_with(line, "format "))
            has_format = loader_format(loader, line + strlen("format "), TRACK_FORMAT);
        else
            loader_fail(loader, "a track starts with 'format %d'", TRACK_FORMAT);
    }
    arrfree(lines);
    loader->line = 0;
    if (!track.steps) loader_fail(loader, "it lists no lesson");
    return track;
}

static bool is_track_file(const char *path) { return !strcmp(path_extension(path), EXTENSION); }

static void add_tracks(Track **tracks, const char *folder) {
    char *inner = format_text("%s/tracks", folder), **names = list_folder(inner);
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        char *path = format_text("%s/%s", inner, names[i]);
        if (is_track_file(path) && *names[i] != '.') arrput(*tracks, track_load(path));
        free(path);
    }
    free_texts(names);
    free(inner);
}

Track *tracks_of(const char *path) {
    Track *tracks = NULL;
    if (is_track_file(path))
        arrput(tracks, track_load(path));
    else if (*path)
        add_tracks(&tracks, path);
    return tracks;
}

Track *tracks_of_course(void) {
    Track *tracks = NULL;
    char **folders = course_folders();
    for (ptrdiff_t i = 0; i < arrlen(folders); i++) add_tracks(&tracks, folders[i]);
    free_texts(folders);
    return tracks;
}

void tracks_free(Track *tracks) {
    for (ptrdiff_t i = 0; i < arrlen(tracks); i++) {
        arrfree(tracks[i].steps);
        loader_free(&tracks[i].loader);
    }
    arrfree(tracks);
}

const Track *track_find(const Track *tracks, const char *name) {
    for (ptrdiff_t i = 0; i < arrlen(tracks); i++)
        if (!strcmp(tracks[i].name, name) || !strcmp(without_number(tracks[i].name), name))
            return &tracks[i];
    return NULL;
}

static void append_entries(CourseEntry **entries, CourseEntry *more) {
    for (ptrdiff_t i = 0; i < arrlen(more); i++) arrput(*entries, more[i]);
    arrfree(more);
}

CourseEntry *track_catalog(const Track *track) {
    char *path = format_text("%s", track->path), *folder = dirname(path);
    CourseEntry *entries =
        catalog_of(!strcmp(path_name(folder), "tracks") ? dirname(folder) : folder);
    append_entries(&entries, catalog_of_course());
    free(path);
    return entries;
}

// ---- Lessons in order

static void add_steps(Syllabus *syllabus, Track *track) {
    CourseEntry *catalog = track_catalog(track);
    for (ptrdiff_t i = 0; i < arrlen(track->steps); i++) {
        const TrackStep *step = &track->steps[i];
        const CourseEntry *found = catalog_find(catalog, step->lesson);
        track->loader.line = step->line;
        if (!found) {
            loader_fail(&track->loader, "there is no lesson '%s'", step->lesson);
            continue;
        }
        CourseEntry entry = entry_copy(found);
        entry.track = track;
        entry.part = step->part;
        arrput(syllabus->entries, entry);
    }
    catalog_free(catalog);
    if (track->loader.error && !syllabus->error)
        syllabus->error = format_text("%s", track->loader.error);
}

static bool is_listed(const Syllabus *syllabus, const CourseEntry *entry) {
    for (ptrdiff_t i = 0; i < arrlen(syllabus->entries); i++)
        if (!strcmp(syllabus->entries[i].name, entry->name)) return true;
    return false;
}

Syllabus syllabus_of(const char *operand) {
    Syllabus syllabus = {.tracks = operand ? tracks_of(operand) : tracks_of_course()};
    CourseEntry *others = operand ? catalog_of(operand) : catalog_of_course();
    if (operand && !syllabus.tracks && !others) {
        Track *all = tracks_of_course();
        const Track *named = track_find(all, operand);
        if (named) syllabus.tracks = tracks_of(named->path);
        tracks_free(all);
    }
    for (ptrdiff_t i = 0; i < arrlen(syllabus.tracks); i++)
        add_steps(&syllabus, &syllabus.tracks[i]);
    for (ptrdiff_t i = 0; i < arrlen(others); i++)
        if (!is_listed(&syllabus, &others[i])) arrput(syllabus.entries, entry_copy(&others[i]));
    catalog_free(others);
    return syllabus;
}

void syllabus_free(Syllabus *syllabus) {
    catalog_free(syllabus->entries);
    tracks_free(syllabus->tracks);
    free(syllabus->error);
}
