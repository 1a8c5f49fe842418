#include "lessons/course/uploads.h"

#include "lessons/course/source.h"
#include "sim/files.h"
#include "sim/front/compile.h"

#include <errno.h>
#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>

// Each file costs at least this much, which limits their number too.
enum { LEAST_CHARGE = 4096, MAX_FOLDER_DEPTH = 32, CLASS_SHARES = 32 };

bool is_archive_name(const char *path) {
    static const char *const ENDINGS[] = {".zip",     ".tar",    ".tgz", ".tar.gz",
                                          ".tar.bz2", ".tar.xz", ".7z",  ".rar"};
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (length > strlen(ENDINGS[i]) &&
            !strcasecmp(path + length - strlen(ENDINGS[i]), ENDINGS[i]))
            return true;
    return false;
}

bool is_hidden_path(const char *path) {
    return *path == '.' || strstr(path, "/.") || strstr(path, "__MACOSX");
}

void intake_add(Intake *intake, Upload upload) { arrput(intake->uploads, upload); }

void intake_add_bytes(Intake *intake, char *path, const char *bytes, size_t size) {
    Upload upload = {path, .text = size <= MAX_SOURCE_BYTES ? plain_text(bytes, size) : NULL};
    if (!upload.text && is_source_name(path))
        upload.problem = format_text("%s is %s.", path_name(path),
                                     size <= MAX_SOURCE_BYTES ? "a binary file, not text"
                                                              : "larger than the 1 MiB limit");
    intake_add(intake, upload);
    if (!upload.text) return;
    intake->kept_bytes += size;
    intake_charge(intake, path, size);
}

// It is not known yet who the students are. A student's folder or archive is the first or second
// part of a path, so the bytes are counted by the first two folders.
static size_t account_length(const char *path) {
    const char *first = strchr(path, '/');
    if (!first) return strlen(path);
    char *name = strndup(path, first - path);
    const char *second = is_archive_name(name) ? NULL : strchr(first + 1, '/');
    free(name);
    return (second ? second : first) + 1 - path;
}

bool intake_charge(Intake *intake, const char *path, uint64_t bytes) {
    char *account = strndup(path, account_length(path));
    uint64_t before = shget(intake->spent, account), limit = intake->limit;
    uint64_t after = before + SMALLER(bytes, limit + 1);
    if (intake->kept_bytes > CLASS_SHARES * limit) after = before + limit + 1;
    shput(intake->spent, account, after);
    if (before <= limit && after > limit)
        intake_add(intake, (Upload){format_text("%s", path), NULL,
                                    format_text("It is larger than the limit of %" PRIu64
                                                " MiB, or has too many files.",
                                                limit >> 20),
                                    true});
    free(account);
    return after <= limit;
}

bool intake_admit(Intake *intake, const char *path) {
    return intake_charge(intake, path, LEAST_CHARGE);
}

static void read_plain_file(Intake *intake, const char *file, const char *path, uint64_t size) {
    size_t length = size;
    char *bytes = size <= MAX_SOURCE_BYTES ? read_file(file, &length) : format_text("%s", "");
    if (bytes)
        intake_add_bytes(intake, format_text("%s", path), bytes, length);
    else
        intake_add(intake, (Upload){format_text("%s", path),
                                    .problem = format_text("%s cannot be read: %s.",
                                                           path_name(path), strerror(errno))});
    free(bytes);
}

static void read_folder(Intake *intake, const char *folder, const char *prefix, unsigned depth);

static void read_entry(Intake *intake, const char *file, const char *path, unsigned depth) {
    struct stat status;
    if (lstat(file, &status) || !intake_admit(intake, path)) return;
    char *prefix = format_text("%s/", path);
    if (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && is_archive_name(path)))
        intake_add(intake, (Upload){.path = format_text("%s", prefix)});
    if (S_ISDIR(status.st_mode))
        read_folder(intake, file, prefix, depth + 1);
    else if (!S_ISREG(status.st_mode)) // a link could lead to the solution
        intake_add(intake,
                   (Upload){format_text("%s", path),
                            .problem = format_text("%s is a link, not a file.", path_name(path))});
    else if (is_archive_name(path))
        archive_read_file(intake, file, prefix);
    else
        read_plain_file(intake, file, path, status.st_size);
    free(prefix);
}

static void read_folder(Intake *intake, const char *folder, const char *prefix, unsigned depth) {
    char **names = depth < MAX_FOLDER_DEPTH ? list_folder(folder) : NULL;
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        if (is_hidden_path(names[i])) continue;
        char *file = format_text("%s/%s", folder, names[i]),
             *path = format_text("%s%s", prefix, names[i]);
        read_entry(intake, file, path, depth);
        free(path);
        free(file);
    }
    free_texts(names);
}

static int compare_paths(const void *one, const void *other) {
    return strcmp(((const Upload *)one)->path, ((const Upload *)other)->path);
}

Upload *uploads_read(const char *path, uint64_t limit) {
    Intake intake = {.limit = limit};
    sh_new_strdup(intake.spent);
    struct stat status;
    if (!stat(path, &status) && S_ISDIR(status.st_mode))
        read_folder(&intake, path, "", 0);
    else if (is_archive_name(path))
        archive_read_file(&intake, path, "");
    else
        read_entry(&intake, path, path_name(path), 0);
    shfree(intake.spent);
    if (intake.uploads)
        qsort(intake.uploads, arrlenu(intake.uploads), sizeof(Upload), compare_paths);
    return intake.uploads;
}

void uploads_free(Upload *uploads) {
    for (Upload *each = uploads; each < END_OF(uploads); each++) {
        free(each->path);
        free(each->text);
        free(each->problem);
    }
    arrfree(uploads);
}
