#include "sim/front/compile/diagnostics.h"

#include "sim/front/compile/advice.h"
#include "sim/front/library_code.h"
#include "sim/front/load.h"

#include <regex.h>

typedef struct {
    char *place; // "FILE:LINE:COLUMN"
    char *severity, *text;
    char *snippet; // the source line and the caret under it; see append_text
    bool is_users;
    // If it is in a header: the user's "FILE:LINE" that includes it, and what that line includes.
    char *included_at, *included;
} Message;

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
// led there. Returns whether those of its kind that follow are still worth reading.
static bool add_group(char **out, const Message *group, size_t count) {
    size_t first = 0;
    while (first < count && !group[first].is_users) first++;
    bool is_error = !strcmp(group->severity, "error");
    if (first == count && (!is_error || *out)) return true;

    // A vendor's header that happens to be installed cannot work with ours.
    if (first == count && group->included) {
        bool is_vendors = is_toolkits_name(group->included);
        append_text(out, "%s: error: %s%s%s\n", group->included_at, group->included,
                    is_vendors ? " is not supported" : " does not compile here: ",
                    is_vendors ? "" : group->text);
        return false;
    }

    const Message *where = &group[first % count];
    char *notes = NULL;
    for (size_t i = 1; i < count; i++) append_text(&notes, "%s\n", group[i].text);
    Advice advice =
        advise_on_diagnostic(group->text, notes ? notes : "", where->snippet ? where->snippet : "");
    add_message(out, where, group->severity, advice.text ? advice.text : group->text);
    for (size_t i = first + 1; i < count && !advice.text; i++)
        if (group[i].is_users) add_message(out, &group[i], "note", group[i].text);
    if (advice.help) append_text(out, "help: %s\n", advice.help);
    free(advice.text);
    free(advice.help);
    arrfree(notes);
    return !advice.is_final;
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
    bool wants_errors = true, wants_warnings = true;
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && !strcmp(messages[end].severity, "note");) end++;
        bool is_error = !strcmp(messages[start].severity, "error");
        bool *is_wanted = is_error ? &wants_errors : &wants_warnings;
        if (*is_wanted)
            *is_wanted = add_group(is_error ? &errors : &warnings, messages + start, end - start);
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

// "./a.cu:(.bss+0x0)" is a.cu, and "a.cu:././a.h:3", a variable's place, is a.h:3.
static char *linkers_place(const char *line, regmatch_t match) {
    char *whole = matched(line, match), *start = whole, *section = strstr(whole, ":(.");
    if (section) *section = '\0';
    char *colon = strchr(whole, ':');
    if (colon && strchr(colon + 1, ':')) start = colon + 1;
    while (starts_with(start, "./")) start += 2;
    char *place = format_text("%s", start);
    free(whole);
    return place;
}

// NVIDIA's nvcc leaves calls of its runtime's private functions in an object.
static bool is_nvccs_own(const char *name) { return starts_with(name, "__cuda"); }

static char *describe_missing(const char *name) {
    if (is_nvccs_own(name))
        return format_text(": error: NVIDIA's nvcc compiled this; build it again, as with: "
                           "warpstep with make -B\n");
    return format_text(": error: %s %s\n", name,
                       is_toolkits_name(name) ? "is not supported"
                                              : "is never defined; is a source file left out?");
}

static char *describe_twice(const char *name, const char *place, const char *first) {
    if (!first) return format_text(": error: %s is defined twice\n", name);
    if (!strcmp(first, place))
        return format_text(": error: %s is defined twice, " BY_EACH_INCLUDER "\n", name);
    return format_text(": error: %s is defined twice, first at %s\n", name, first);
}

char *tidy_linker_messages(const char *text) {
    enum { PLACE = 2, FAULT, NAME, FIRST_PLACE = 7 };
    regex_t fault;
    regcomp(&fault,
            "^([^ ]*/ld[^ ]*: )?(.*): (undefined reference to|multiple definition of) [`']([^']*)'"
            "(; ([^:]*:)?([^:]*:[^:]*): first defined here)?",
            REG_EXTENDED);
    char *out = NULL, *copy = format_text("%s", text), *rest;
    for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        regmatch_t parts[FIRST_PLACE + 1];
        if (regexec(&fault, line, COUNT_OF(parts), parts, 0)) continue;
        char *place = linkers_place(line, parts[PLACE]), *name = matched(line, parts[NAME]);
        char *first = parts[FIRST_PLACE].rm_so < 0 ? NULL : linkers_place(line, parts[FIRST_PLACE]);
        char *stub = strstr(name, "__device_stub__");
        if (stub) memmove(stub, stub + 15, strlen(stub + 15) + 1);
        char *what = line[parts[FAULT].rm_so] == 'm' ? describe_twice(name, place, first)
                                                     : describe_missing(name);
        if (!out || !strstr(out, what)) append_text(&out, "%s%s", place, what);
        free(what);
        free(first);
        free(name);
        free(place);
    }
    if (out && strstr(out, "defined twice") && !strstr(out, "error: main is"))
        append_text(&out, HELP_ONE_COPY "\n");
    free(copy);
    regfree(&fault);
    return finish_text(out);
}
