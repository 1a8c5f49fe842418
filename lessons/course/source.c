#include "lessons/course/source.h"

#include "sim/files.h"
#include "sim/front/compile/cache.h"

#include <ctype.h>
#include <errno.h>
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
    if (strlen(loader_keep(loader, text)) == size) return plain_lines(text);
    loader_fail(loader, "this is a binary or UTF-16 file; save it as UTF-8 text");
    return NULL;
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

static size_t token_length(const char *at) {
    if (!strncmp(at, "//", 2)) return strcspn(at, "\n");
    if (!strncmp(at, "/*", 2)) {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    size_t length = 0;
    if (*at == '"' || *at == '\'') {
        for (length = 1; at[length] && at[length] != *at && at[length] != '\n'; length++)
            length += at[length] == '\\' && at[length + 1];
        return length + (at[length] == *at);
    }
    while (isalnum((unsigned char)at[length]) || at[length] == '_') length++;
    return LARGER(length, 1);
}

bool source_has_name(const char *source, const char *name) {
    for (size_t length; *source; source += length) {
        length = token_length(source);
        if (length == strlen(name) && !strncmp(source, name, length)) return true;
    }
    return false;
}
