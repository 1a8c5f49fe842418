#include "lessons/course/platforms.h"

#include <regex.h>

enum { MAX_GROUPS = 5 };

// Copies each bracketed part of the pattern, or "" for one that took no part.
static bool matches(Loader *loader, const char *text, const char *pattern,
                    const char *groups[MAX_GROUPS]) {
    regex_t compiled;
    regmatch_t found[MAX_GROUPS];
    if (regcomp(&compiled, pattern, REG_EXTENDED)) run_out_of_memory();
    bool is_match = !regexec(&compiled, text, MAX_GROUPS, found, 0);
    regfree(&compiled);
    for (size_t i = 0; is_match && groups && i < MAX_GROUPS; i++)
        groups[i] = found[i].rm_so < 0
                        ? ""
                        : loader_keep(loader, strndup(text + found[i].rm_so,
                                                      found[i].rm_eo - found[i].rm_so));
    return is_match;
}

// ---- Gradescope. Its metadata is YAML of one fixed shape:
//
// submission_17:
//   :submitters:
//   - :name: NAME
//     :sid: '1234'
//   :score: ...

static void append_scalar(char **text, const char *joint, const char *value) {
    size_t length = strcspn(value, "\n");
    char quote = length > 1 && strchr("'\"", *value) ? *value : '\0';
    append_text(text, "%s", *text && length ? joint : "");
    for (size_t i = quote != '\0'; i + (quote != '\0') < length; i++) {
        i +=
            (quote == '\'' && value[i] == '\'') || (quote == '"' && starts_with(value + i, "\\\""));
        append_bytes(text, value + i, 1);
    }
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

// The values of one key for each of a submission's students, joined.
static const char *submitters_field(Loader *loader, const char *metadata, const char *folder,
                                    const char *key, const char *joint) {
    const char *line = metadata;
    while (*line && !(starts_with(line, folder) && line[strlen(folder)] == ':'))
        line = next_line(line);
    char *text = NULL;
    bool is_inside = false;
    for (line = next_line(line); *line == ' ' || *line == '\n'; line = next_line(line)) {
        if (starts_with(line, "  :")) is_inside = starts_with(line, "  :submitters:");
        const char *field = line + strspn(line, " -");
        if (is_inside && starts_with(field, key))
            append_scalar(&text, joint, field + strlen(key) + strspn(field + strlen(key), " "));
    }
    const char *kept = loader_keep(loader, format_text("%s", text ? text : ""));
    arrfree(text);
    return kept;
}

bool is_gradescope_export(const char *name) {
    return matches(NULL, name, "^assignment_[0-9]+_export$", NULL);
}

// ---- All three

Owner owner_of(Loader *loader, const char *name, const char *metadata) {
    const char *groups[MAX_GROUPS];
    // Moodle: "NAME_ID_assignsubmission_file", then "_" or "_FILE" unless it is a folder.
    if (matches(loader, name, "^(.*)_([0-9]+)_assignsubmission_[a-z]+_?(.*)$", groups))
        return (Owner){groups[1], groups[2], groups[2], groups[3], false};
    // Canvas: "NAME_ID_ATTACHMENT_FILE", with LATE after the name if it was.
    if (matches(loader, name, "^([^_]+)_(LATE_|late_)?([0-9]+)_[0-9]{3,}_(.+)$", groups))
        return (Owner){groups[1], groups[3],
                       loader_keep(loader, format_text("%s_%s", groups[1], groups[3])), groups[4],
                       true};
    if (metadata && matches(loader, name, "^submission_[0-9]+$", groups)) {
        const char *students = submitters_field(loader, metadata, name, ":name:", " & ");
        return (Owner){*students ? students : groups[0],
                       submitters_field(loader, metadata, name, ":sid:", " "), groups[0], "",
                       false};
    }
    return (Owner){0};
}

const char *canvas_first_name(Loader *loader, const char *file) {
    const char *groups[MAX_GROUPS];
    if (!matches(loader, file, "^(.+)-[0-9]{1,2}(\\.[^.]+)?$", groups)) return NULL;
    return loader_keep(loader, format_text("%s%s", groups[1], groups[2]));
}
