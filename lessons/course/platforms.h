// How Canvas, Moodle and Gradescope name the things in a download of a class's submissions.
#ifndef LESSONS_COURSE_PLATFORMS_H
#define LESSONS_COURSE_PLATFORMS_H

#include "lessons/course/source.h"

#define GRADESCOPE_METADATA "submission_metadata.yml"

// The loader keeps the texts.
typedef struct {
    const char *student; // NULL if no platform made the name
    const char *id;      // the platform's number for the student; may be ""
    const char *key;     // the same for all entries of one submission
    const char *file;    // what the student called it; "" for a folder of the platform's making
    bool may_be_renamed; // see canvas_first_name
} Owner;

// `name` is that of a file or folder at the top of a download. `metadata` is the text of
// GRADESCOPE_METADATA, or NULL.
Owner owner_of(Loader *loader, const char *name, const char *metadata);

// Canvas calls a file that is handed in again "scan-1.cu". NULL if the name is not of that form.
const char *canvas_first_name(Loader *loader, const char *file);

// Whether Gradescope gave a folder this name.
bool is_gradescope_export(const char *name);

#endif
