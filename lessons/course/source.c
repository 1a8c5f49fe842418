#include "lessons/course/source.h"

#include "sim/files.h"
#include "sim/front/compile/cache.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <sys/stat.h>

char *loader_keep(Loader *loader, char *text) {
    arrput(loader->strings, text);
    return text;
}

void loader_free(Loader *loader) {
    for (ptrdiff_t i = 0; i < arrlen(loader->strings); i++) free(loader->strings[i]);
    arrfree(loader->strings);
    if (loader->scratch) remove_tree(loader->scratch);
    free(loader->scratch);
    cache_close(loader->cache);
    *loader = (Loader){0};
}

bool loader_fail(Loader *loader, const char *format, ...) {
    if (loader->error) return false;
    va_list arguments;
    va_start(arguments, format);
    char *message = loader_keep(loader, format_text_list(format, arguments));
    va_end(arguments);
    if (loader->line)
        message = format_text("%s:%u: %s", loader->path, loader->line, message);
    else
        message = format_text("%s: %s", loader->path, message);
    loader->error = loader_keep(loader, message);
    return false;
}

static char *plain_lines(char *text) {
    char *to = text;
    for (const char *from = strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3; *from; from++) {
        if (!strncmp(from, "\xc2\xa0", 2)) {
            *to++ = ' ';
            from++;
        } else if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    }
    *to = '\0';
    return text;
}

// Notepad and PowerShell save UTF-16, always with a BOM. NULL if it is anything else.
static char *from_utf16(const char *bytes, size_t *size) {
    if (*size < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0))
        return NULL;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return NULL;
    size_t left = *size, room = 2 * *size;
    char *text = allocate(room + 1, 1), *from = (char *)bytes, *to = text;
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    if (!left) *size = to - text;
    if (!left) return text;
    free(text);
    return NULL;
}

char *plain_text(const char *bytes, size_t size) {
    char *text = from_utf16(bytes, &size);
    if (!text) text = strndup(bytes, size);
    if (!text) run_out_of_memory();
    if (strlen(text) == size) return plain_lines(text);
    free(text);
    return NULL;
}

char *loader_read(Loader *loader, const char *path) {
    loader->path = loader_keep(loader, format_text("%s", path));
    loader->line = 0;
    struct stat status;
    char *text = NULL;
    size_t size = 0;
    if (stat(path, &status))
        loader_fail(loader, "%s", strerror(errno));
    else if (S_ISDIR(status.st_mode))
        loader_fail(loader, "this is a folder, not a file");
    else if (!S_ISREG(status.st_mode))
        loader_fail(loader, "this is not an ordinary file");
    else if (status.st_size > MAX_SOURCE_BYTES)
        loader_fail(loader, "larger than the 1 MiB limit");
    else {
        text = read_file(path, &size);
        if (!text) loader_fail(loader, "%s", strerror(errno));
    }
    if (!text) return NULL;
    char *plain = plain_text(text, size);
    free(text);
    if (!plain) loader_fail(loader, "this is a binary file, not text");
    return loader_keep(loader, plain);
}

char *loader_read_in(Loader *loader, const char *folder, const char *name) {
    return loader_read(loader, loader_keep(loader, format_text("%s/%s", folder, name)));
}

char **loader_split(Loader *loader, const char *line) {
    char **words = NULL;
    char *to = loader_keep(loader, format_text("%s", line));
    while (*(line += strspn(line, " \t\n"))) {
        arrput(words, to);
        bool quoted = false;
        for (; *line && (quoted || !strchr(" \t\n", *line)); line++) {
            if (*line == '"')
                quoted = !quoted;
            else
                *to++ = *line;
        }
        *to++ = '\0';
        if (quoted) loader_fail(loader, "a double quote is not closed");
    }
    return words;
}

bool loader_number(Loader *loader, const char *text, uint64_t least, uint64_t most,
                   uint64_t *number) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && !errno && *number >= least && *number <= most)
        return true;
    return loader_fail(loader, "'%s' is not a whole number from %" PRIu64 " to %" PRIu64, text,
                       least, most);
}

bool loader_format(Loader *loader, const char *version, unsigned newest) {
    uint64_t number;
    if (!loader_number(loader, version, 1, UINT16_MAX, &number)) return false;
    return number <= newest ||
           loader_fail(loader, "format %s needs a newer warpstep; this one reads up to format %u",
                       version, newest);
}

const char *value_of(const char *word, const char *key) {
    size_t length = strlen(key);
    return !strncmp(word, key, length) && word[length] == '=' ? word + length + 1 : NULL;
}

char **split_lines(char *text) {
    char **lines = NULL;
    while (text && *text) arrput(lines, strsep(&text, "\n"));
    return lines;
}

static size_t trim(const char **line) {
    *line += strspn(*line, " \t");
    size_t length = strlen(*line);
    while (length && isspace((unsigned char)(*line)[length - 1])) length--;
    return length;
}

bool lines_match(const char *one, const char *other) {
    size_t length = trim(&one);
    return length == trim(&other) && !strncmp(one, other, length);
}

char *plain_path(const char *path) {
    char *plain = allocate(strlen(path) + 1, 1), *start = plain, *end;
    if (*path == '/') *start++ = '/';
    end = start;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        char *last = (char *)path_name(start);
        if (length == 1 && *path == '.') continue;
        if (length == 2 && starts_with(path, "..") && *last && strcmp(last, "..") != 0) {
            end = last > start ? last - 1 : start;
        } else {
            if (end > start) *end++ = '/';
            memcpy(end, path, length);
            end += length;
        }
        *end = '\0';
    }
    return plain;
}

bool leaves_its_folder(const char *path) {
    return *path == '/' || !strcmp(path, "..") || starts_with(path, "../");
}

bool make_folders_above(const char *path) {
    char *folder = format_text("%.*s.", (int)(path_name(path) - path), path);
    bool made = make_folders(folder);
    free(folder);
    return made;
}

uint64_t hash_bytes(const void *bytes, size_t size) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return hash;
}
