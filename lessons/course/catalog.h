// Finds lessons and exercises on disk, by name or by path.
#ifndef LESSONS_COURSE_CATALOG_H
#define LESSONS_COURSE_CATALOG_H

#include "sim/base.h"

// A folder that holds a lesson, an exercise, or both.
typedef struct {
    char *folder;
    char *name; // the folder's own: "11-block-sums"
    bool has_lesson;
    char *exercise_folder; // or NULL
    char *exercise_name;   // or NULL, also if its checks.txt does not say
    // In a Syllabus, where a track lists it; otherwise NULL.
    const struct Track *track;
    const char *part;
} CourseEntry;

// These return stb_ds arrays. The folder itself if it is an entry, or else the entries in it.
CourseEntry *catalog_of(const char *folder);
// Those of $WARPSTEP_LESSONS, or else of the course that comes with warpstep.
CourseEntry *catalog_of_course(void);
void catalog_free(CourseEntry *entries);
CourseEntry entry_copy(const CourseEntry *entry);

// The folders that catalog_of_course reads. Free them with free_texts.
char **course_folders(void);

// By "11-block-sums", "block-sums", "11", or the name of the exercise. NULL if there is none.
const CourseEntry *catalog_find(const CourseEntry *entries, const char *name);
// A lesson's name without its number.
const char *entry_short_name(const CourseEntry *entry);
const char *without_number(const char *name);

#endif
