#include "sim/front/compile/source.h"

#include "sim/files.h"
#include "sim/front/compile.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

static const struct {
    const char *extension;
    Language language;
} EXTENSIONS[] = {{".cu", LANGUAGE_CUDA}, {".hip", LANGUAGE_HIP},  {".cpp", LANGUAGE_CUDA},
                  {".cc", LANGUAGE_CUDA}, {".cxx", LANGUAGE_CUDA}, {".c", LANGUAGE_C}};

// These take longer to parse than a learner's whole program, so they are worth precompiling.
static const char *const SLOW_HEADERS[] = {
    "algorithm", "chrono",   "complex",       "fstream", "functional",      "future",
    "iomanip",   "iostream", "map",           "memory",  "random",          "sstream",
    "string",    "thread",   "unordered_map", "vector",  "Kokkos_Core.hpp", "RAJA/RAJA.hpp"};

static const char *skip_blanks_and_comments(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n");
        const char *end = !strncmp(text, "/*", 2) ? strstr(text + 2, "*/") : NULL;
        if (end)
            text = end + 2;
        else if (!strncmp(text, "//", 2) || !strncmp(text, "#line ", 6))
            text += strcspn(text, "\r\n");
        else
            return text;
    }
}

// Only headers that precede everything else count: a #define might change what they mean.
static char *find_preamble(const char *text) {
    bool included[COUNT_OF(SLOW_HEADERS)] = {0};
    if (!strncmp(text, "\xef\xbb\xbf", 3)) text += 3;
    while (!strncmp(text = skip_blanks_and_comments(text), "#include", 8)) {
        text += 8 + strspn(text + 8, " \t");
        size_t length = strcspn(text, ">\r\n");
        if (*text != '<' || text[length] != '>') break;
        for (size_t i = 0; i < COUNT_OF(SLOW_HEADERS); i++)
            included[i] |= strlen(SLOW_HEADERS[i]) == length - 1 &&
                           !strncmp(text + 1, SLOW_HEADERS[i], length - 1);
        text += length + 1;
    }
    char *preamble = NULL;
    append_bytes(&preamble, "", 0);
    for (size_t i = 0; i < COUNT_OF(SLOW_HEADERS); i++)
        if (included[i]) append_text(&preamble, "#include <%s>\n", SLOW_HEADERS[i]);
    return preamble;
}

static const char *fault_of_text(const char *text, size_t size) {
    if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2))
        return "the file is saved as UTF-16; save it as UTF-8";
    if (strlen(text) < size) return "this is a binary file, not source code";
    if (!strncmp(text, "\xef\xbb\xbf", 3)) text += 3;
    return text[strspn(text, " \t\r\n")] ? NULL : "the file is empty";
}

const char *fault_of_file(const char *path) {
    struct stat status;
    if (stat(path, &status)) return errno == ENOENT ? "no such file" : strerror(errno);
    if (S_ISDIR(status.st_mode)) return "this is a folder; name the source files in it";
    if (!S_ISREG(status.st_mode)) return "this is not an ordinary file";
    return status.st_size > MAX_SOURCE_MIB << 20 ? "the file is over 64 MiB" : NULL;
}

static bool find_language(const char *path, Language *language) {
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        *language = EXTENSIONS[i].language;
        if (!strcasecmp(path_extension(path), EXTENSIONS[i].extension)) return true;
    }
    return false;
}

bool is_source_name(const char *path) { return find_language(path, &(Language){0}); }

char *source_open(Source *source, const char *path) {
    *source = (Source){.path = format_text("%s%s", *path == '-' || *path == '@' ? "./" : "", path)};
    size_t size = 0;
    const char *fault = fault_of_file(path);
    char *text = fault ? NULL : read_file(path, &size);
    if (!fault) fault = text ? fault_of_text(text, size) : strerror(errno);
    if (!fault && !find_language(path, &source->language))
        fault = "a source file's name must end in .cu, .hip, .cpp or .c";
    if (!fault && text) source->preamble = find_preamble(text);
    free(text);
    return fault ? format_text("%s: error: %s\n", path, fault) : NULL;
}

void source_free(Source *source) {
    free(source->path);
    arrfree(source->preamble);
}
