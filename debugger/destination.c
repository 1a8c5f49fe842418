// Reads a place. It takes `--at`'s own form, "block=1,barrier=3", and also whatever the header
// prints: "scan<<<2,8>>>  launch 1/2  block (1,1)/(3,2)  iteration 2/3  offset = 2".
#include "debugger/destination.h"

#include "sim/files.h"

#include <ctype.h>
#include <errno.h>

static const char SEPARATORS[] = ", \t";

static bool accept(const char **next, const char *symbol) {
    const char *start = *next + strspn(*next, " ");
    if (starts_with(start, symbol)) *next = start + strlen(symbol);
    return starts_with(start, symbol);
}

static bool read_number(const char **next, uint64_t *number) {
    const char *start = *next + strspn(*next, " ");
    if (!isdigit((unsigned char)*start)) return false;
    char *end;
    errno = 0;
    *number = strtoull(start, &end, 10);
    *next = end;
    return errno == 0;
}

// Up to a separator that stands outside brackets, so "scan<int, 8>" is one word.
static Label read_word(const char **next) {
    const char *start = *next + strspn(*next, " "), *end = start;
    for (int depth = 0; *end && (depth > 0 || !strchr(", \t=", *end)); end++)
        depth += (strchr("<([", *end) != NULL) - (strchr(">)]", *end) != NULL);
    *next = end;
    return label_format("%.*s", (int)(end - start), start);
}

static bool is_at_separator(const char *next) { return !*next || strchr(SEPARATORS, *next); }

// A total after a slash, as in "1/2", is passed over.
static bool read_coordinates(const char **next, unsigned most, Coordinates *coordinates) {
    *coordinates = (Coordinates){0};
    bool has_brackets = accept(next, "(");
    for (const char *rest = *next; coordinates->count < most; *next = rest) {
        if (coordinates->count > 0 && !accept(&rest, ",")) break;
        if (!read_number(&rest, &coordinates->at[coordinates->count])) break;
        coordinates->count++;
    }
    if (has_brackets && !accept(next, ")")) return false;
    if (**next == '/') read_word(next);
    return coordinates->count > 0 && is_at_separator(*next);
}

static bool read_count(const char **next, uint64_t *number) {
    Coordinates coordinates;
    bool is_good = read_coordinates(next, 1, &coordinates);
    *number = coordinates.at[0];
    return is_good;
}

// "12" or "scan.cu:12"
static bool read_line(Label word, Destination *to) {
    char *colon = strrchr(word.text, ':');
    const char *number = colon ? colon + 1 : word.text;
    if (colon) to->file = label_format("%.*s", (int)(colon - word.text), word.text);
    return read_count(&number, &to->line) && to->line > 0 && to->line <= INT32_MAX;
}

static void read_kernel(Label word, Destination *to) {
    char *configuration = strstr(word.text, "<<<");
    if (configuration) *configuration = '\0';
    to->kernel = word;
}

static bool is_kernel(const Debugger *debugger, const char *word) {
    const RecordedLaunch *launches = debugger->recording->launches;
    size_t length = strcspn(word, "<");
    for (const RecordedLaunch *each = launches; each < END_OF(launches); each++) {
        const char *name = each->config.kernel->name;
        if (strcspn(name, "<") == length && strncmp(name, word, length) == 0) return true;
    }
    return false;
}

static bool is_source(const Debugger *debugger, const char *word, size_t length) {
    Label name = label_format("%.*s", (int)length, word);
    for (const Source *each = debugger->sources; each < END_OF(debugger->sources); each++)
        if (strcmp(path_name(each->path), path_name(name.text)) == 0) return true;
    return false;
}

static bool is_variable(const Debugger *debugger, const char *word) {
    const RecordedLaunch *launches = debugger->recording->launches;
    for (const RecordedLaunch *launch = launches; launch < END_OF(launches); launch++) {
        const Variable *variables = launch->config.kernel->variables;
        for (const Variable *each = variables; each < END_OF(variables); each++)
            if (strcmp(each->name, word) == 0) return true;
    }
    return false;
}

static bool add_condition(Destination *to, const char *name, Label value) {
    append_text(&to->condition, "%s%s == %s", to->condition ? " && " : "", name, value.text);
    return value.text[0];
}

static bool read_lone_word(const Debugger *debugger, Label word, Destination *to) {
    static const struct {
        const char *word;
        int moment;
    } MOMENTS[] = {{"start", AT_BARRIER}, {"end", AT_END}, {"done", AT_DONE}, {"nan", AT_NAN}};
    for (size_t i = 0; i < COUNT_OF(MOMENTS); i++) {
        if (strcmp(word.text, MOMENTS[i].word) != 0) continue;
        to->moment = MOMENTS[i].moment;
        to->number = 0;
        return true;
    }
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
        if (strcmp(word.text, SCHEDULE_NAMES[schedule]) != 0) continue;
        to->machine.schedule = schedule;
        return true;
    }
    size_t before_colon = strcspn(word.text, ":");
    if (is_source(debugger, word.text, before_colon))
        return !word.text[before_colon] || read_line(word, to);
    if (is_kernel(debugger, word.text))
        read_kernel(word, to);
    else if (strchr(word.text, '['))
        to->cell = word;
    else
        return false;
    return true;
}

// A word and its value, with "=" or only a space between them.
static bool read_named(const Debugger *debugger, const char **next, Destination *to) {
    Label word = read_word(next);
    const char *name = word.text;
    bool has_sign = accept(next, "=");
    char first = (*next)[strspn(*next, " ")];
    bool has_value = has_sign || isdigit((unsigned char)first) || first == '(';
    if (strcmp(name, "finding") == 0) {
        to->moment = AT_FINDING;
        to->number = 1;
        return !has_value || read_count(next, &to->number);
    }
    if (!has_value) return read_lone_word(debugger, word, to);
    // The header puts spaces round the sign of a variable, which may well be called `block`.
    if (has_sign && **next == ' ' && is_variable(debugger, name))
        return add_condition(to, name, read_word(next));
    if (strcmp(name, "block") == 0) return read_coordinates(next, 3, &to->block);
    if (strcmp(name, "thread") == 0) return read_coordinates(next, 3, &to->thread);
    if (strcmp(name, "line") == 0) return read_line(read_word(next), to);
    if (strcmp(name, "launch") == 0) {
        to->is_launch_of_run = (*next)[strspn(*next, " 0123456789")] == '/';
        return read_coordinates(next, 1, &to->launch);
    }
    if (strcmp(name, "barrier") == 0 || strcmp(name, "iteration") == 0) {
        to->moment = *name == 'b' ? AT_BARRIER : AT_ITERATION;
        return read_count(next, &to->number);
    }
    if (strcmp(name, "kernel") == 0) {
        read_kernel(read_word(next), to);
        return to->kernel.text[0];
    }
    if (strcmp(name, "writer") == 0) {
        to->cell = read_word(next);
        return to->wants_writer = to->cell.text[0];
    }
    if (is_variable(debugger, name)) return add_condition(to, name, read_word(next));
    return !has_sign && read_lone_word(debugger, word, to);
}

static bool read_part(const Debugger *debugger, const char **next, Destination *to) {
    if (accept(next, "following")) return true;
    if (!isdigit((unsigned char)**next) && **next != '(') return read_named(debugger, next, to);
    const char *rest = *next;
    uint64_t lanes;
    if (read_number(&rest, &lanes) && accept(&rest, "lanes")) {
        *next = rest;
        to->machine.warp_size = (unsigned)lanes;
        return lanes == 32 || lanes == 64;
    }
    Label word = read_word(&(const char *){*next});
    if (is_source(debugger, word.text, strcspn(word.text, ":")))
        return read_named(debugger, next, to);
    return read_coordinates(next, 3, &to->block);
}

char *read_destination(const Debugger *debugger, const char *text, Destination *to) {
    *to = (Destination){.machine = debugger->options.record.machine};
    for (const char *next = text; *(next += strspn(next, SEPARATORS));) {
        const char *start = next;
        if (read_part(debugger, &next, to)) continue;
        arrfree(to->condition);
        return format_text(
            "'%.*s' is none of kernel=NAME, launch=N, block=N, thread=N, barrier=N, "
            "line=N, VARIABLE=N, start, end, done, finding, nan, writer=CELL or a cell",
            (int)strcspn(start, SEPARATORS), start);
    }
    return NULL;
}
