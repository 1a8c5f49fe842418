#include "sim/front/compile/diagnostics.h"

#include "sim/files.h"
#include "sim/front/library_code.h"

#include <regex.h>

// Headers and names of the GPU toolkits that we leave out, by how they start.
static const struct {
    const char *starts; // separated by spaces
    const char *family;
} LEFT_OUT[] = {
    {"cufft CUFFT", "cuFFT"},
    {"cusparse", "cuSPARSE"},
    {"cusolver", "cuSOLVER"},
    {"cudnn", "cuDNN"},
    {"nccl", "NCCL"},
    {"nvrtc", "NVRTC"},
    {"thrust", "Thrust"},
    {"cub/", "CUB"},
    {"cutlass cute/", "CUTLASS"},
    {"hipblas hipfft hiprand hipsparse hipcub rocblas rocfft rocrand rocprim rocwmma",
     "ROCm libraries"},
    {"cudaGraphics cuda_gl_interop", "graphics interoperation"},
    {"cuInit cuCtx cuModule cuMem cuDevice cuLaunch CUdevice CUcontext CUmodule CUresult",
     "the driver API"},
};

typedef struct {
    char *place; // "FILE:LINE:COLUMN"
    char *severity, *text;
    char *snippet; // the source line and the caret under it; see append_text
    bool is_users;
    // If it is in a header: the user's "FILE:LINE" that includes it, and what that line includes.
    char *included_at, *included;
} Message;

static const char *family_of(const char *name) {
    for (size_t i = 0; i < COUNT_OF(LEFT_OUT); i++)
        for (const char *start = LEFT_OUT[i].starts; *start; start += *start == ' ') {
            size_t length = strcspn(start, " ");
            if (!strncmp(name, start, length)) return LEFT_OUT[i].family;
            start += length;
        }
    return NULL;
}

static bool looks_like_toolkit(const char *name) {
    bool api = (starts_with(name, "cuda") && strchr("ABCDEFGHIJKLMNOPQRSTUVWXYZ_/", name[4])) ||
               (starts_with(name, "hip") && strchr("ABCDEFGHIJKLMNOPQRSTUVWXYZ/", name[3]));
    return api || starts_with(name, "__") || starts_with(name, "cooperative_groups/");
}

// New words for an error that only means that we lack something; or NULL.
static char *as_refusal(const char *text) {
    if (starts_with(text, "initialization is not supported for __shared__"))
        return format_text("shared memory cannot have a first value, nor a type whose constructor "
                           "gives it one: leave that out, and assign it in the kernel");
    const char *quote = strchr(text, '\'');
    if (!quote) return NULL;
    char *name = strndup(quote + 1, strcspn(quote + 1, "'")), *refusal = NULL;
    bool unknown = strstr(text, "' file not found") || starts_with(text, "use of undeclared") ||
                   starts_with(text, "unknown type name") || starts_with(text, "no template named");
    const char *guess = strstr(text, "; did you mean");
    if (unknown && family_of(name))
        refusal = format_text("%s is not supported (%s)", name, family_of(name));
    else if (unknown && looks_like_toolkit(name))
        refusal = format_text("%s is not supported, or is misspelt%s", name, guess ? guess : "");
    else if (starts_with(text, "reference to __global__ function") && strstr(text, "' in __"))
        refusal = format_text("launching %s from a kernel is not supported", name);
    free(name);
    return refusal;
}

static char *matched(const char *line, regmatch_t match) {
    return strndup(line + match.rm_so, match.rm_eo - match.rm_so);
}

// clang lists the chain of #include lines, from the outside in, before a message in a header.
static void follow_include(Message *next, const char *place, char **library_folders) {
    if (!is_library_file(library_folders, place)) {
        free(next->included_at);
        next->included_at = strndup(place, strlen(place) - 1);
    } else if (next->included_at && !next->included) {
        const char *name = strstr(place, "/include/");
        name = name ? name + strlen("/include/") : place;
        next->included = strndup(name, strcspn(name, ":"));
    }
}

static Message *parse_messages(const char *text, char **library_folders) {
    regex_t heading, snippet;
    regcomp(&heading, "^(.*:[0-9]+:[0-9]+|[^ :]+): (fatal )?(error|warning|note): (.*)$",
            REG_EXTENDED);
    regcomp(&snippet, "^ *[0-9]* \\|", REG_EXTENDED);
    static const char INCLUDED[] = "In file included from ";
    Message *messages = NULL, next = {0};
    char *copy = format_text("%s", text), *rest;
    for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        regmatch_t parts[5];
        if (!regexec(&snippet, line, 0, NULL, 0)) {
            if (messages) append_text(&arrlast(messages).snippet, "%s\n", line);
        } else if (starts_with(line, INCLUDED)) {
            follow_include(&next, line + strlen(INCLUDED), library_folders);
        } else if (!regexec(&heading, line, COUNT_OF(parts), parts, 0)) {
            next.place = matched(line, parts[1]);
            next.severity = matched(line, parts[3]);
            next.text = matched(line, parts[4]);
            next.is_users = !is_library_file(library_folders, line);
            if (!next.is_users) follow_include(&next, line, library_folders);
            arrput(messages, next);
            next = (Message){0};
        }
    }
    free(next.included_at);
    free(next.included);
    free(copy);
    regfree(&heading);
    regfree(&snippet);
    return messages;
}

static void add_message(char **out, const Message *where, const char *severity, const char *text) {
    append_text(out, "%s: %s: %s\n%s", where->place, severity, text,
                where->snippet ? where->snippet : "");
}

// An error or a warning, and its notes. One that arose in a header is moved to the user's line that
// led there. Returns whether the errors that follow are still worth reading.
static bool add_group(char **out, const Message *group, size_t count) {
    size_t first = 0;
    while (first < count && !group[first].is_users) first++;
    bool is_error = !strcmp(group->severity, "error");
    if (first == count && (!is_error || *out)) return true;

    // A vendor's header that happens to be installed cannot work with ours.
    if (first == count && group->included) {
        bool is_vendors = family_of(group->included) || looks_like_toolkit(group->included);
        append_text(out, "%s: error: %s%s%s\n", group->included_at, group->included,
                    is_vendors ? " is not supported" : " does not compile here: ",
                    is_vendors ? "" : group->text);
        return false;
    }

    char *refusal = as_refusal(group->text);
    for (size_t i = 1; i < count && !refusal; i++)
        if (strstr(group[i].text, "call to __global__ function from __"))
            refusal = format_text("launching from a kernel is not supported");
    add_message(out, &group[first % count], group->severity, refusal ? refusal : group->text);
    for (size_t i = first + 1; i < count && !refusal; i++)
        if (group[i].is_users) add_message(out, &group[i], "note", group[i].text);
    bool refused = refusal != NULL;
    free(refusal);
    return !refused;
}

static char *finish_text(char *text) {
    char *copy = format_text("%s", text ? text : "");
    arrfree(text);
    return copy;
}

char *tidy_compiler_messages(const char *text, char **library_folders) {
    if (!*text) return finish_text(NULL);
    Message *messages = parse_messages(text, library_folders);
    size_t count = arrlenu(messages);
    char *errors = NULL, *warnings = NULL;
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && !strcmp(messages[end].severity, "note");) end++;
        bool is_error = !strcmp(messages[start].severity, "error");
        if (!add_group(is_error ? &errors : &warnings, messages + start, end - start)) break;
    }
    for (size_t i = 0; i < count; i++) {
        free(messages[i].place);
        free(messages[i].severity);
        free(messages[i].text);
        free(messages[i].included_at);
        free(messages[i].included);
        arrfree(messages[i].snippet);
    }
    arrfree(messages);
    if (!errors) return finish_text(warnings);
    arrfree(warnings);
    return finish_text(errors);
}

char *tidy_linker_messages(const char *text) {
    regex_t fault;
    regcomp(&fault,
            "^([^ ]*/ld[^ ]*: )?(.*): (undefined reference to|multiple definition of) [`']([^']*)'",
            REG_EXTENDED);
    char *out = NULL, *copy = format_text("%s", text), *rest;
    for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        regmatch_t parts[5];
        if (regexec(&fault, line, COUNT_OF(parts), parts, 0)) continue;
        char *place = matched(line, parts[2]), *name = matched(line, parts[4]);
        char *section = strstr(place, ":(."), *stub = strstr(name, "__device_stub__");
        if (section) *section = '\0';
        if (stub) memmove(stub, stub + 15, strlen(stub + 15) + 1);
        const char *problem = line[parts[3].rm_so] == 'm' ? "is defined twice"
                              : family_of(name) || looks_like_toolkit(name)
                                  ? "is not supported"
                                  : "is never defined; is a source file left out?";
        char *what = format_text(": error: %s %s\n", name, problem);
        if (!out || !strstr(out, what))
            append_text(&out, "%s%s", place + (starts_with(place, "./") ? 2 : 0), what);
        free(what);
        free(name);
        free(place);
    }
    free(copy);
    regfree(&fault);
    return finish_text(out);
}
