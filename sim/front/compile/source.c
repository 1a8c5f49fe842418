#include "sim/front/compile/source.h"

#include "gpu/tool/tokens.h"
#include "sim/files.h"
#include "sim/front/compile.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

// What each driver takes a file for. Under `run`, a .cpp file may have kernels.
static const struct {
    const char *extensions; // each between spaces
    Language languages[3];  // by Driver
} EXTENSIONS[] = {
    {" .cu ", {LANGUAGE_CUDA, LANGUAGE_CUDA, LANGUAGE_HIP}},
    {" .hip ", {LANGUAGE_HIP, LANGUAGE_HIP, LANGUAGE_HIP}},
    {" .cpp .cc .cxx ", {LANGUAGE_CUDA, LANGUAGE_CXX, LANGUAGE_HIP}},
    {" .c ", {LANGUAGE_C, LANGUAGE_C, LANGUAGE_C}},
};

// What -x calls them, by Language.
static const char *const LANGUAGE_NAMES[] = {" cu cuda ", " hip ", " c++ ", " c "};

// These take longer to parse than a learner's whole program, so they are worth precompiling.
static const char *const SLOW_HEADERS[] = {
    "algorithm", "chrono",   "complex",       "fstream", "functional",      "future",
    "iomanip",   "iostream", "map",           "memory",  "random",          "sstream",
    "string",    "thread",   "unordered_map", "vector",  "Kokkos_Core.hpp", "RAJA/RAJA.hpp"};

// So do all of these folders' headers. They keep their order, since they need not stand alone.
static const char *const SLOW_FOLDERS[] = {"thrust/", "cub/", "cuda/"};

// Only headers that precede everything else count: a #define might change what they mean.
static char *find_preamble(const char *text) {
    bool included[COUNT_OF(SLOW_HEADERS)] = {0};
    char *preamble = NULL;
    append_bytes(&preamble, "", 0);
    for (struct source_token hash = first_token(text); hash.length && hash.directive;
         hash = token_after(hash)) {
        if (!token_is(hash, "#") || token_is(token_after(hash), "line")) continue;
        struct source_token name = included_name(hash);
        if (!name.length || name.text[-1] != '<') break;
        for (size_t i = 0; i < COUNT_OF(SLOW_HEADERS); i++)
            included[i] |= token_is(name, SLOW_HEADERS[i]);
        for (size_t i = 0; i < COUNT_OF(SLOW_FOLDERS); i++)
            if (starts_with(name.text, SLOW_FOLDERS[i]))
                append_text(&preamble, "#include <%.*s>\n", (int)name.length, name.text);
    }
    for (size_t i = 0; i < COUNT_OF(SLOW_HEADERS); i++)
        if (included[i]) append_text(&preamble, "#include <%s>\n", SLOW_HEADERS[i]);
    return preamble;
}

static const char *fault_of_text(const char *text, size_t size) {
    if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2))
        return "the file is saved as UTF-16; save it as UTF-8";
    return strlen(text) < size ? "this is a binary file, not source code" : NULL;
}

static bool is_blank(const char *text) {
    if (!strncmp(text, "\xef\xbb\xbf", 3)) text += 3;
    return !text[strspn(text, " \t\r\n")];
}

const char *fault_of_file(const char *path) {
    struct stat status;
    if (stat(path, &status)) return errno == ENOENT ? "no such file" : strerror(errno);
    if (S_ISDIR(status.st_mode)) return "this is a folder; name the source files in it";
    if (!S_ISREG(status.st_mode)) return "this is not an ordinary file";
    return status.st_size > MAX_SOURCE_MIB << 20 ? "the file is over 64 MiB" : NULL;
}

static bool is_among(const char *words, const char *word) {
    size_t length = strlen(word);
    for (; length && words[1]; words = strchr(words + 1, ' '))
        if (!strncasecmp(words + 1, word, length) && words[1 + length] == ' ') return true;
    return false;
}

static bool find_language(const char *path, Driver driver, Language *language) {
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        *language = EXTENSIONS[i].languages[driver];
        if (is_among(EXTENSIONS[i].extensions, path_extension(path))) return true;
    }
    return false;
}

bool is_source_name(const char *path) {
    return find_language(path, DRIVER_WARPSTEP, &(Language){0});
}

bool is_linker_input(const char *path) {
    return is_among(" .o .obj .lo .a .so ", path_extension(path)) ||
           strstr(path_name(path), ".so.");
}

static const char *choose_language(Source *source, const Flags *flags) {
    if (!flags->language || !strcmp(flags->language, "none"))
        return find_language(source->path, flags->driver, &source->language)
                   ? NULL
                   : "a source file's name must end in .cu, .hip, .cpp or .c";
    for (source->language = 0; source->language < COUNT_OF(LANGUAGE_NAMES); source->language++)
        if (is_among(LANGUAGE_NAMES[source->language], flags->language)) return NULL;
    return "-x takes cu, hip, c++ or c";
}

char *source_open(Source *source, const char *path, const Flags *flags) {
    *source = (Source){.path = format_text("%s%s", *path == '-' || *path == '@' ? "./" : "", path)};
    size_t size = 0;
    const char *fault = fault_of_file(path);
    char *text = fault ? NULL : read_file(path, &size);
    if (!fault) fault = text ? fault_of_text(text, size) : strerror(errno);
    // A build file may well compile an empty file; someone who runs one has not saved it yet.
    if (!fault && text && flags->driver == DRIVER_WARPSTEP && is_blank(text))
        fault = "the file is empty";
    if (!fault) fault = choose_language(source, flags);
    if (!fault && text) source->preamble = find_preamble(text);
    free(text);
    return fault ? format_text("%s: error: %s\n", path, fault) : NULL;
}

static size_t hash_text(const char *text, size_t seed) {
    return stbds_hash_bytes((void *)text, strlen(text), seed);
}

// A build file may compile one source twice with other macros, or two of one name in two folders.
void source_identify(Source *source, const Flags *flags, bool is_relocatable) {
    char *real = flags->driver == DRIVER_WARPSTEP ? NULL : realpath(source->path, NULL);
    size_t hash = hash_text(real ? real : source->path, 0);
    for (size_t i = 0; i < arrlenu(flags->macros); i++) hash = hash_text(flags->macros[i], hash);
    free(real);
    source->id = format_text("%zx", hash);
    source->suffix =
        format_text("%s%s", is_relocatable ? "" : "$", is_relocatable ? "" : source->id);
}

void source_free(Source *source) {
    free(source->path);
    free(source->id);
    free(source->suffix);
    arrfree(source->preamble);
}
