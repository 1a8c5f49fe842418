#include "lessons/course/submissions.h"

#include "lessons/course/platforms.h"
#include "sim/files.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_NAME_BYTES = 48 }; // written out as \xNN, it must still fit a file name

// A file, a folder or an archive, with all that is in it: some neighbours in a sorted list.
typedef struct {
    const char *name;
    const Upload *first, *end;
    size_t skip; // bytes of each path that lead to the entry's contents, or to the file's name
    bool is_file;
    const char *path; // on the disk, if the teacher named it
} Entry;

// An stb_ds array of what is directly in a folder.
static Entry *entries_in(Class *class, Entry folder) {
    Entry *entries = NULL;
    for (const Upload *each = folder.first; each < folder.end && !folder.is_file; each++) {
        const char *name = each->path + folder.skip;
        size_t length = strcspn(name, "/");
        if (!length) continue;
        bool is_file = !name[length];
        if (entries && !strncmp(arrlast(entries).first->path + folder.skip, name, length + 1)) {
            arrlast(entries).end++;
            continue;
        }
        Entry entry = {loader_keep(&class->loader, strndup(name, length)), each, each + 1,
                       folder.skip + (is_file ? 0 : length + 1), .is_file = is_file};
        arrput(entries, entry);
    }
    return entries;
}

static const char *metadata_among(const Entry *entries) {
    for (const Entry *entry = entries; entry < END_OF(entries); entry++)
        if (entry->is_file && !strcmp(entry->name, GRADESCOPE_METADATA)) return entry->first->text;
    return NULL;
}

// ---- One student

static const char *printable(Class *class, const char *text, size_t length) {
    char *shown = NULL;
    append_printable(&shown, text, length);
    if (arrlen(shown) > 4 * MAX_NAME_BYTES) {
        arrfree(shown);
        append_printable(&shown, text, MAX_NAME_BYTES);
    }
    for (char *blank = shown; (blank = strpbrk(blank, "\n\t/"));) *blank = ' ';
    const char *kept = loader_keep(&class->loader, format_text("%s", shown));
    arrfree(shown);
    return kept;
}

static bool name_is_taken(const Class *class, const char *name) {
    for (const Submission *each = class->submissions; each < END_OF(class->submissions); each++)
        if (!strcasecmp(each->name, name)) return true;
    return false;
}

static Submission *submission_of(Class *class, Owner owner) {
    for (Submission *each = class->submissions; owner.key && each < END_OF(class->submissions);
         each++)
        if (each->key && !strcmp(each->key, owner.key)) return each;
    const char *stem = printable(class, owner.student, strlen(owner.student)), *name = stem;
    for (unsigned copy = 2; name_is_taken(class, name); copy++)
        name = loader_keep(&class->loader, format_text("%s (%u)", stem, copy));
    Submission added = {name, printable(class, owner.id, strlen(owner.id)), .key = owner.key,
                        .may_be_renamed = owner.may_be_renamed};
    arrput(class->submissions, added);
    return &arrlast(class->submissions);
}

static void add_files(Class *class, Submission *submission, Entry entry, const char *file) {
    for (const Upload *each = entry.first; each < entry.end; each++) {
        if (each->is_fatal && !submission->problem)
            append_text(&submission->problem, "%s", each->problem);
        if (each->problem && !submission->excuse) submission->excuse = each->problem;
        if (!each->text) continue;
        char *path = entry.is_file
                         ? format_text("%s", *file ? file : entry.name)
                         : format_text("%s%s%s", file, *file ? "/" : "", each->path + entry.skip);
        arrput(submission->files,
               ((SourceText){loader_keep(&class->loader, path), each->text, false}));
    }
}

static bool is_header_name(const char *name) {
    static const char *const EXTENSIONS[] = {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc"};
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++)
        if (!strcasecmp(path_extension(name), EXTENSIONS[i])) return true;
    return false;
}

// What an earlier run of `grade` wrote.
static bool is_results(const Class *class, Entry entry) {
    bool has_results = false;
    for (const Upload *each = entry.first; each < entry.end && !entry.is_file; each++) {
        if (may_be_answer(class->exercise, each->path)) return false;
        has_results |= !strcmp(each->path + entry.skip, "grades.csv") ||
                       !strcmp(each->path + entry.skip, "seed");
    }
    return has_results;
}

// The entry's name without ".cu" or ".tar.gz".
static const char *stem_of(Class *class, Entry entry) {
    bool is_archive = is_archive_name(entry.name);
    size_t length =
        strlen(entry.name) - (entry.is_file || is_archive ? strlen(path_extension(entry.name)) : 0);
    if (is_archive && length > 4 && !strncasecmp(entry.name + length - 4, ".tar", 4)) length -= 4;
    return loader_keep(&class->loader, strndup(entry.name, length));
}

// `check` would find the headers that lie beside a lone file.
static void add_headers(Class *class, Submission *submission, Entry entry,
                        const Entry *neighbours) {
    for (const Entry *each = neighbours; !entry.path && each < END_OF(neighbours); each++)
        if (each->is_file && is_header_name(each->name)) add_files(class, submission, *each, "");
    if (!entry.path) return;
    const char *folder =
        loader_keep(&class->loader,
                    format_text("%.*s.", (int)(path_name(entry.path) - entry.path), entry.path));
    char **names = list_folder(folder);
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        if (!is_header_name(names[i])) continue;
        Upload *header = uploads_read(
            loader_keep(&class->loader, format_text("%s/%s", folder, names[i])), class->size_limit);
        arrput(class->uploads, header);
        add_files(class, submission, (Entry){names[i], header, END_OF(header), .is_file = true},
                  "");
    }
    free_texts(names);
}

static void add_students(Class *class, const Entry *entries) {
    const char *metadata = metadata_among(entries);
    for (const Entry *entry = entries; entry < END_OF(entries); entry++) {
        Owner owner = owner_of(&class->loader, entry->name, metadata);
        bool is_lone_file = entry->is_file && !owner.student;
        if (is_lone_file && (is_header_name(entry->name) || entry->first->text == metadata) &&
            entry->first->text)
            continue;
        if (is_lone_file
                ? !may_be_answer(class->exercise, entry->first->path) && !entry->end[-1].is_fatal
                : !owner.student && is_results(class, *entry)) {
            arrput(class->skipped, printable(class, entry->name, strlen(entry->name)));
            continue;
        }
        if (!owner.student)
            owner = (Owner){stem_of(class, *entry), "",
                            .file = is_lone_file ? path_name(entry->first->path) : ""};
        Submission *submission = submission_of(class, owner);
        add_files(class, submission, *entry, owner.file);
        if (is_lone_file) add_headers(class, submission, *entry, entries);
    }
}

// A name is taken for Canvas's work unless the student's files use it, or have the plain one too.
static void undo_renaming(Class *class, SourceText *files) {
    for (SourceText *file = files; file < END_OF(files); file++) {
        const char *first = strchr(file->path, '/') || is_named_answer(class->exercise, file->path)
                                ? NULL
                                : canvas_first_name(&class->loader, file->path);
        for (const SourceText *other = files; first && other < END_OF(files); other++)
            if (!strcmp(other->path, first) || (other != file && strstr(other->text, file->path)))
                first = NULL;
        if (first) file->path = first;
    }
}

static void find_answer(Class *class, Submission *submission) {
    if (submission->problem) return;
    if (submission->may_be_renamed) undo_renaming(class, submission->files);
    const SourceText *main =
        answer_choose(class->exercise, submission->files, &submission->problem);
    if (main)
        submission->answer = answer_gather(class->exercise, main, submission->files);
    else if (submission->excuse)
        append_text(&submission->problem, " %s", submission->excuse);
}

// ---- Whether a folder is a class or a student

static bool holds_answer(const Class *class, Entry entry) {
    for (const Upload *each = entry.first; each < entry.end; each++)
        if (each->text && is_answer(class->exercise, &(SourceText){each->path, each->text, false}))
            return true;
    return false;
}

typedef struct {
    size_t entries, answers; // those directly in it, and those of them that hold an answer
    bool is_download;        // from a platform
    bool has_named_answer;   // directly in it
    Entry last;
} Look;

// It has only files that were refused, such as "../x" beside the one folder of an archive.
static bool is_stray(Entry entry) {
    for (const Upload *each = entry.first; each < entry.end; each++)
        if (!each->is_fatal) return false;
    return true;
}

static Look look_at(Class *class, Entry folder) {
    Entry *entries = entries_in(class, folder);
    const char *metadata = metadata_among(entries);
    Look look = {0};
    for (const Entry *entry = entries; entry < END_OF(entries); entry++) {
        if (is_stray(*entry)) continue;
        look.entries++;
        look.answers += holds_answer(class, *entry);
        look.is_download |= owner_of(&class->loader, entry->name, metadata).student != NULL;
        look.has_named_answer |= entry->is_file && is_named_answer(class->exercise, entry->name);
        look.last = *entry;
    }
    arrfree(entries);
    return look;
}

// Whether it is plainly a class. An archive often has one folder around that, and then `folder`
// becomes that one. Within a plain folder it could be a student's, and so it is left alone.
static bool find_class(Class *class, Entry *folder, bool is_packed) {
    Look look = look_at(class, *folder);
    if (look.is_download || (look.answers > 1 && !look.has_named_answer)) return true;
    if (look.entries != 1 || !(is_packed || is_gradescope_export(look.last.name)) ||
        !find_class(class, &look.last, is_packed))
        return false;
    *folder = look.last;
    return true;
}

static void add_class(Class *class, Entry operand) {
    Entry folder = operand;
    find_class(class, &folder, is_archive_name(operand.name));
    Entry *entries = entries_in(class, folder);
    Entry *outer = folder.skip ? entries_in(class, operand) : NULL;
    for (const Entry *each = outer; each < END_OF(outer); each++)
        if (is_stray(*each)) arrput(entries, *each);
    add_students(class, entries);
    arrfree(outer);
    arrfree(entries);
}

// ---- What the teacher named

static Entry read_operand(Class *class, const char *path) {
    Loader *loader = &class->loader;
    struct stat status;
    loader->path = path;
    if (stat(path, &status)) loader_fail(loader, "%s", strerror(errno));
    Upload *uploads = loader->error ? NULL : uploads_read(path, class->size_limit);
    arrput(class->uploads, uploads);
    if (archive_library_problem()) loader_fail(loader, "%s", archive_library_problem());
    const char *name = path_name(loader_keep(loader, plain_path(path)));
    const char *real =
        strspn(name, ".") == strlen(name) ? loader_keep(loader, realpath(path, NULL)) : NULL;
    bool is_file = uploads && !S_ISDIR(status.st_mode) && !is_archive_name(path);
    return (Entry){real ? path_name(real) : name, uploads, END_OF(uploads), 0, is_file, path};
}

// In `grade EXERCISE class/*/scan.cu`, the students' names are those of the folders.
static void name_by_parents(Class *class, Entry *entries) {
    for (ptrdiff_t i = 1; i < arrlen(entries); i++)
        if (strcmp(entries[i].name, entries[0].name) != 0) return;
    for (Entry *entry = entries; arrlen(entries) > 1 && entry < END_OF(entries); entry++) {
        char *parent =
            loader_keep(&class->loader,
                        plain_path(loader_keep(&class->loader, format_text("%s/..", entry->path))));
        if (*path_name(parent) && !leaves_its_folder(path_name(parent)))
            entry->name = loader_keep(
                &class->loader, format_text("%s%s", path_name(parent),
                                            entry->is_file ? path_extension(entry->name) : ""));
    }
}

// With one operand, a folder is a class unless it is plainly one student's. With several, they are
// students, as from `class/*`, unless most are plainly classes.
static bool are_classes(Class *class, const Entry *operands) {
    size_t classes = 0, students = 0;
    for (const Entry *each = operands; each < END_OF(operands); each++) {
        Entry folder = *each;
        if (each->is_file || is_results(class, folder)) continue;
        if (owner_of(&class->loader, each->name, NULL).student) return false;
        bool is_archive = is_archive_name(each->name);
        Look look = look_at(class, folder);
        bool is_class = find_class(class, &folder, is_archive) ||
                        (arrlen(operands) == 1 &&
                         (look.answers > 1 || (!look.has_named_answer && !is_archive)));
        *(is_class ? &classes : &students) += 1;
    }
    return classes > students;
}

static bool find_answers(Class *class) {
    for (Submission *each = class->submissions; each < END_OF(class->submissions); each++)
        find_answer(class, each);
    return !class->loader.error;
}

bool class_read(Class *class, const char *const *paths, size_t count) {
    Entry *operands = NULL, *students = NULL;
    for (size_t i = 0; i < count; i++) arrput(operands, read_operand(class, paths[i]));
    bool has_classes = are_classes(class, operands);
    for (Entry *each = operands; each < END_OF(operands); each++) {
        bool is_damaged = each->first && each->first->is_fatal && !*each->first->path;
        bool is_class = has_classes && !each->is_file && !is_results(class, *each);
        // Some students would be missing, and nobody would notice.
        class->loader.path = each->path;
        if (is_damaged && (is_class || count == 1))
            loader_fail(&class->loader, "%s", each->first->problem);
        if (is_class)
            add_class(class, *each);
        else
            arrput(students, *each);
    }
    name_by_parents(class, students);
    add_students(class, students);
    arrfree(students);
    arrfree(operands);
    return find_answers(class);
}

bool class_read_student(Class *class, const char *path) {
    Entry entry = read_operand(class, path);
    add_files(class, submission_of(class, (Owner){entry.name, .id = ""}), entry, "");
    return find_answers(class);
}

// ---- The class as a whole

void class_find_identical(Class *class, const SourceText *starter) {
    Answer untouched = answer_gather(class->exercise, starter, NULL);
    uint64_t starters = answer_fingerprint(&untouched);
    size_t count = arrlenu(class->submissions);
    uint64_t *prints = allocate(count + 1, sizeof *prints);
    for (size_t i = 0; i < count; i++)
        prints[i] = answer_fingerprint(&class->submissions[i].answer);
    for (size_t i = 0; i < count; i++) {
        Submission *submission = &class->submissions[i];
        if (submission->problem || prints[i] == answer_fingerprint(&(Answer){0})) continue;
        if (prints[i] == starters) append_text(&submission->same_as, SAME_AS_STARTER);
        for (size_t j = 0; j < count && prints[i] != starters; j++)
            if (j != i && prints[j] == prints[i])
                append_text(&submission->same_as, "%s%s", submission->same_as ? "; " : "",
                            class->submissions[j].name);
    }
    free(prints);
    answer_free(&untouched);
}

static void submission_free(Submission *submission) {
    answer_free(&submission->answer);
    arrfree(submission->problem);
    arrfree(submission->same_as);
    arrfree(submission->files);
    verdict_free(&submission->verdict);
}

void class_keep_part(Class *class, uint64_t part, uint64_t parts) {
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(class->submissions); i++) {
        if (i % parts == part)
            class->submissions[kept++] = class->submissions[i];
        else
            submission_free(&class->submissions[i]);
    }
    if (class->submissions) arrsetlen(class->submissions, kept);
}

void class_free(Class *class) {
    for (ptrdiff_t i = 0; i < arrlen(class->submissions); i++)
        submission_free(&class->submissions[i]);
    for (ptrdiff_t i = 0; i < arrlen(class->uploads); i++) uploads_free(class->uploads[i]);
    arrfree(class->submissions);
    arrfree(class->uploads);
    arrfree(class->skipped);
    loader_free(&class->loader);
}
