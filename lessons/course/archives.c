// Reads zip files and their like, through libarchive. The library is opened on first use: linking
// it would load libxml2 and ICU at every start of warpstep.
#include "lessons/course/source.h"
#include "lessons/course/uploads.h"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <locale.h>

// A class's archive holds a student's, which may hold one more.
enum { MAX_NESTING = 3, CHUNK_BYTES = 1 << 16 };

// clang-format off
#define LIBARCHIVE_CALLS(X)                                                                        \
    X(read_new) X(read_free) X(read_open_filename) X(read_open_memory) X(read_next_header)         \
    X(read_data) X(error_string)                                                                   \
    X(read_support_format_zip) X(read_support_format_tar) X(read_support_format_7zip)              \
    X(read_support_format_rar) X(read_support_format_rar5)                                         \
    X(read_support_filter_gzip) X(read_support_filter_bzip2) X(read_support_filter_xz)             \
    X(entry_pathname) X(entry_filetype) X(entry_hardlink) X(entry_size)
// clang-format on

static struct {
    bool is_open, is_missing;
#define X(name) __typeof__(archive_##name) *name;
    LIBARCHIVE_CALLS(X)
#undef X
} library;

static bool open_library(void) {
    if (library.is_open || library.is_missing) return library.is_open;
    void *handle = dlopen("libarchive.so.13", RTLD_NOW);
    library.is_open = handle != NULL;
#define X(name)                                                                                    \
    library.is_open =                                                                              \
        library.is_open && (*(void **)&library.name = dlsym(handle, "archive_" #name));
    LIBARCHIVE_CALLS(X)
#undef X
    library.is_missing = !library.is_open;
    return library.is_open;
}

const char *archive_library_problem(void) {
    return library.is_missing ? "reading an archive needs libarchive; on Debian or Ubuntu, run: "
                                "sudo apt-get install libarchive13"
                              : NULL;
}

typedef struct {
    Intake *intake;
    struct archive *archive;
    const char *prefix;
    unsigned nesting;
} Reader;

static struct archive *new_archive(void) {
    struct archive *archive = library.read_new();
    if (!archive) run_out_of_memory();
    library.read_support_format_zip(archive);
    library.read_support_format_tar(archive);
    library.read_support_format_7zip(archive);
    library.read_support_format_rar(archive);
    library.read_support_format_rar5(archive);
    library.read_support_filter_gzip(archive);
    library.read_support_filter_bzip2(archive);
    library.read_support_filter_xz(archive);
    return archive;
}

// Returns false.
static bool refuse(const Reader *reader, const char *path, char *problem) {
    intake_add(reader->intake, (Upload){format_text("%s", path), NULL, problem, true});
    return false;
}

static bool refuse_damaged(const Reader *reader, const char *path) {
    const char *error = library.error_string(reader->archive);
    return refuse(reader, path,
                  format_text("The archive cannot be read: %s.", error ? error : "it is damaged"));
}

// It stops once it has more than `most`, whatever size the archive claims.
static bool read_bytes(const Reader *reader, char **bytes, uint64_t most) {
    char chunk[CHUNK_BYTES];
    la_ssize_t size = 0;
    append_bytes(bytes, "", 0);
    while (arrlenu(*bytes) <= most &&
           (size = library.read_data(reader->archive, chunk, sizeof chunk)) > 0)
        append_bytes(bytes, chunk, size);
    return size >= 0;
}

static void read_entries(Reader reader, int opened);

static void read_nested(const Reader *outer, const char *prefix, const char *bytes) {
    intake_add(outer->intake, (Upload){.path = format_text("%s", prefix)});
    if (outer->nesting == MAX_NESTING || !intake_charge(outer->intake, prefix, arrlenu(bytes)))
        return;
    Reader inner = {outer->intake, new_archive(), prefix, outer->nesting + 1};
    read_entries(inner, library.read_open_memory(inner.archive, bytes, arrlenu(bytes)));
}

static bool read_contents(const Reader *reader, const char *path, uint64_t size) {
    Intake *intake = reader->intake;
    // In a class's own archive, a large report is not held against the neighbouring files.
    if (size > intake->limit && !*reader->prefix)
        return refuse(
            reader, path,
            format_text("It is larger than the limit of %u MiB.", (unsigned)(intake->limit >> 20)));
    bool is_nested = is_archive_name(path), is_skipped = !is_nested && size > MAX_SOURCE_BYTES;
    if (is_skipped && *reader->prefix && !intake_charge(intake, path, size)) return false;
    char *bytes = NULL, *prefix = format_text("%s/", path);
    bool is_whole =
        is_skipped || read_bytes(reader, &bytes, is_nested ? intake->limit : MAX_SOURCE_BYTES);
    if (!is_whole)
        refuse_damaged(reader, path);
    else if (is_nested)
        read_nested(reader, prefix, bytes);
    else
        intake_add_bytes(intake, format_text("%s", path), bytes,
                         is_skipped ? size : arrlenu(bytes));
    free(prefix);
    arrfree(bytes);
    return is_whole;
}

// The name without its empty, "." and ".." parts, so that it stays with whoever it starts with.
static char *tame_path(const char *prefix, const char *name, bool *climbs) {
    char *path = NULL;
    append_text(&path, "%s", prefix);
    *climbs = *name == '/';
    const char *joint = "";
    for (size_t length; *(name += strspn(name, "/")); name += length) {
        length = strcspn(name, "/");
        bool is_dots = length <= 2 && strspn(name, ".") == length;
        *climbs |= is_dots && length == 2;
        if (is_dots) continue;
        append_text(&path, "%s%.*s", joint, (int)length, name);
        joint = "/";
    }
    return path;
}

// False if the submission that it belongs to has failed.
static bool read_entry(const Reader *reader, struct archive_entry *entry) {
    const char *name = library.entry_pathname(entry);
    bool climbs, is_fine = true;
    char *path = tame_path(reader->prefix, name ? name : "?", &climbs);
    unsigned kind = library.entry_filetype(entry);
    uint64_t size = LARGER(library.entry_size(entry), 0);
    if (kind == AE_IFDIR && !strcmp(path, reader->prefix))
        is_fine = true; // the archive's own top
    else if (climbs)
        is_fine = refuse(reader, path,
                         format_text("The archive has a path that leads out of it: %s", name));
    else if (is_hidden_path(path))
        is_fine = !*reader->prefix || intake_charge(reader->intake, path, size + 1);
    else if (!intake_admit(reader->intake, path))
        is_fine = false;
    else if (kind == AE_IFDIR)
        intake_add(reader->intake, (Upload){.path = format_text("%s/", path)});
    else if (kind != AE_IFREG || library.entry_hardlink(entry))
        is_fine = refuse(reader, path, format_text("The archive has a link: %s", name));
    else
        is_fine = read_contents(reader, path, size);
    arrfree(path);
    return is_fine;
}

// A student's archive is given up at its first fault. A class's goes on to the next student.
static void read_entries(Reader reader, int opened) {
    struct archive_entry *entry;
    int status = opened;
    while (status >= ARCHIVE_WARN) {
        status = library.read_next_header(reader.archive, &entry);
        if (status == ARCHIVE_EOF ||
            (status >= ARCHIVE_WARN && !read_entry(&reader, entry) && *reader.prefix))
            break;
    }
    if (status < ARCHIVE_WARN) refuse_damaged(&reader, reader.prefix);
    library.read_free(reader.archive);
}

void archive_read_file(Intake *intake, const char *file, const char *prefix) {
    if (!open_library()) return;
    // libarchive gives names in the locale's encoding, and drops those that it cannot.
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0),
             before = uselocale(unicode);
    Reader reader = {intake, new_archive(), prefix, 1};
    read_entries(reader, library.read_open_filename(reader.archive, file, CHUNK_BYTES));
    uselocale(before);
    if (unicode) freelocale(unicode);
}
