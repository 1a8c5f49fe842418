// Reads what students handed in, from a folder or an archive, into memory. Nothing is ever unpacked
// onto the disk, and only text is kept, since an answer is nothing else.
#ifndef LESSONS_COURSE_UPLOADS_H
#define LESSONS_COURSE_UPLOADS_H

#include "sim/base.h"

enum { DEFAULT_UPLOAD_MEBIBYTES = 64 };

typedef struct {
    // Relative, and with no "..". A folder's ends in a slash, and an archive counts as a folder.
    char *path;
    char *text;    // see plain_text; NULL for anything else
    char *problem; // a sentence on why there is no text, if the student should hear of it
    bool is_fatal; // the submission fails for that, whatever else it has
} Upload;

bool is_archive_name(const char *path);
// NULL until an archive has been met that cannot be read for lack of libarchive; then what to do.
const char *archive_library_problem(void);

// What a folder or an archive holds, or else the one file, as an stb_ds array sorted by path.
// Hidden files are left out. `limit` is on the bytes that each submission may unpack to.
Upload *uploads_read(const char *path, uint64_t limit);
void uploads_free(Upload *uploads);

// ---- Between uploads.c and archives.c

typedef struct {
    Upload *uploads;
    uint64_t limit, kept_bytes;
    struct {
        char *key;
        uint64_t value;
    } *spent; // stb_ds string map: bytes by submission
} Intake;

// Each takes over its strings.
void intake_add(Intake *intake, Upload upload);
void intake_add_bytes(Intake *intake, char *path, const char *bytes, size_t size);
// False, after a fatal upload the first time, if the submission that has this path is too large.
bool intake_charge(Intake *intake, const char *path, uint64_t bytes);
// The same for one more file, whatever its size.
bool intake_admit(Intake *intake, const char *path);
bool is_hidden_path(const char *path);

// Its files go below `prefix`, which ends in a slash, or is "" for an archive that may be a class.
void archive_read_file(Intake *intake, const char *file, const char *prefix);

#endif
