// A track: lessons in the order in which to take them. See docs/lesson-format.md.
#ifndef LESSONS_COURSE_TRACK_H
#define LESSONS_COURSE_TRACK_H

#include "lessons/course/catalog.h"
#include "lessons/course/source.h"

typedef struct {
    const char *lesson; // as catalog_find takes it
    const char *part;   // the heading above it, or ""
    unsigned line;
} TrackStep;

typedef struct Track {
    Loader loader; // see its error
    const char *path, *name, *title, *about;
    const char *after; // the name of the track that it builds on, or NULL
    TrackStep *steps;  // stb_ds array
} Track;

// These return stb_ds arrays, which may hold tracks with an error.
// A .track file by itself, or those of a folder's `tracks` in the order of their names.
Track *tracks_of(const char *path);
// Those of each folder of the course.
Track *tracks_of_course(void);
void tracks_free(Track *tracks);

// By "1-first-course" or "first-course". NULL if there is none.
const Track *track_find(const Track *tracks, const char *name);

// Lessons in the order in which to show them.
typedef struct {
    Track *tracks;
    CourseEntry *entries; // in the tracks' order, and then those of no track
    char *error;          // the first problem with a track, or NULL
} Syllabus;

// Of a folder, a .track file or the name of one of the course's tracks; with NULL, of the course.
// It has no entries if `operand` is none of those.
Syllabus syllabus_of(const char *operand);
void syllabus_free(Syllabus *syllabus);

// The lessons that a track may name: those beside its folder, then those of the course.
CourseEntry *track_catalog(const Track *track);

#endif
