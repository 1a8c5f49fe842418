#include "sim/front/compile/flags.h"

#include "sim/files.h"
#include "sim/front/compile/flag_table.h"
#include "sim/front/compile/source.h"

#include <ctype.h>
#include <errno.h>

enum { DEEPEST_NESTING = 8 }; // of option files and -Xcompiler, which may name themselves

typedef struct {
    Flags *flags;
    bool is_hosts; // the words came through -Xcompiler, so commas and -Werror are gcc's
    unsigned depth;
} Reader;

static char *read_words(Reader reader, const char *const *words, size_t count);

// Splits text at the separators, as a shell would at spaces: quotes and backslashes protect them.
static char **split_words(const char *text, const char *separators) {
    char **words = NULL, *word = NULL, quote = 0;
    for (const char *at = text;; at++) {
        if (!*at || (!quote && strchr(separators, *at))) {
            if (word) arrput(words, format_text("%s", word));
            arrfree(word);
            if (!*at) return words;
        } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = quote ? '\0' : *at;
        } else {
            at += *at == '\\' && at[1] && quote != '\'';
            append_bytes(&word, at, 1);
        }
    }
}

static char *read_nested(Reader reader, const char *text, const char *separators) {
    if (++reader.depth > DEEPEST_NESTING) return format_text("option files include one another");
    char **words = split_words(text, separators);
    char *error = read_words(reader, (const char *const *)words, arrlenu(words));
    free_texts(words);
    return error;
}

static char *read_option_file(Reader reader, const char *path) {
    const char *fault = fault_of_file(path);
    char *text = fault ? NULL : read_file(path, NULL);
    if (!text) return format_text("the option file %s: %s", path, fault ? fault : strerror(errno));
    char *error =
        read_nested(reader, text + (starts_with(text, "\xef\xbb\xbf") ? 3 : 0), " \t\r\n");
    free(text);
    return error;
}

// nvcc splits at commas and the shell then at spaces, but -Wl,-rpath,DIR must stay in one piece.
static char *read_host_flags(Reader reader, const char *value) {
    reader.is_hosts = true;
    return read_nested(reader, value, strstr(value, "-Wl,") ? " \t" : " \t,");
}

static void set_text(char **field, const char *value) {
    free(*field);
    *field = format_text("%s", value);
}

static char *set_standard(Flags *flags, const char *value) {
    const char *plus = strstr(value, "++");
    if (plus && strstr(" 23 2b 26 2c", plus + 2))
        return format_text("-std=%s is not supported: the latest is c++20", value);
    set_text(plus ? &flags->standard : &flags->c_standard, value);
    return NULL;
}

// A card runs the newest code that is not newer than itself. Names such as `native` mean its own.
static void set_architecture(Flags *flags, const char *value) {
    const char *number = strchr(value, '_');
    unsigned wanted = number ? (unsigned)strtoul(number + 1, NULL, 10) : OWN_ARCHITECTURE;
    static const unsigned KNOWN[] = {OLDEST_ARCHITECTURE, 80, 86, 87, 89, OWN_ARCHITECTURE};
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (!i || KNOWN[i] <= wanted) flags->architecture = LARGER(flags->architecture, KNOWN[i]);
}

// gfx906 and gfx90a have 64 lanes. From gfx1010 on, a name has four digits and a warp 32 lanes.
static void set_amd_architecture(Flags *flags, const char *value) {
    if (starts_with(value, "sm_")) set_architecture(flags, value);
    if (starts_with(value, "gfx") && !flags->warp_size)
        flags->warp_size = value[3] == '1' ? 32 : 64;
}

// Sets *is_first if the value is the first choice.
static char *choose(const char *flag, const char *value, const char *first, const char *second,
                    bool *is_first) {
    *is_first = !strcmp(value, first);
    if (*is_first || !strcmp(value, second)) return NULL;
    return format_text("%s takes %s or %s, not '%s'", flag, first, second, value);
}

static char *set_relocatable(Flags *flags, const char *value) {
    char *error = choose("-rdc", value, "true", "false", &flags->is_relocatable);
    arrput(flags->macros, format_text("-%c__CUDACC_RDC__", flags->is_relocatable ? 'D' : 'U'));
    return error;
}

static char *apply_choice(Flags *flags, FlagAction action, const char *value) {
    bool is_first = false;
    char *error = NULL;
    if (action == SET_DEFAULT_STREAM) {
        if (strcmp(value, "null") != 0)
            error = choose("--default-stream", value, "per-thread", "legacy", &is_first);
        if (is_first) arrput(flags->macros, format_text("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"));
    } else if (action == SET_FLUSHING) {
        error = choose("-ftz", value, "true", "false", &is_first);
        arrput(flags->clang_flags,
               format_text("-f%sgpu-flush-denormals-to-zero", is_first ? "" : "no-"));
    } else if (action == SET_WARP_SIZE) {
        error = choose("--warp-size", value, "32", "64", &is_first);
        flags->warp_size = is_first ? 32 : 64;
    } else if (strcmp(value, "64") != 0) {
        error = format_text("-m%s is not supported: pointers have 64 bits", value);
    }
    return error;
}

static char *apply(Reader reader, const FlagRow *row, const char *word, const char *value) {
    Flags *flags = reader.flags;
    void *field = (char *)flags + row->number;
    char ***list = field;
    switch (row->action) {
    case IGNORE: break;
    case REFUSE: return format_text("%s is not supported: %s", word, row->text);
    case SET_STAGE:
        // `-M -c` lists dependencies, whichever comes first.
        flags->stage = LARGER(flags->stage, (Stage)row->number);
        break;
    case SET_TRUE:
        // -Xcompiler -v asks the host compiler about itself, and not us.
        if (!reader.is_hosts || field != &flags->is_verbose) *(bool *)field = true;
        break;
    case SET_TEXT: set_text(field, value); break;
    case ADD_MACRO:
    case ADD_TEXT: arrput(*list, format_text("%s%s", row->text, value)); break;
    case ADD_CONSTANT: arrput(*list, format_text("%s", row->text)); break;
    case PASS_TO_CLANG: arrput(flags->clang_flags, format_text("%s", word)); break;
    case PASS_TO_LINKER: arrput(flags->link_words, format_text("%s", word)); break;
    case READ_HOST_FLAGS: return read_host_flags(reader, value);
    case READ_FILE: return read_option_file(reader, value);
    case SET_STANDARD: return set_standard(flags, value);
    case SET_ARCHITECTURE: set_architecture(flags, value); break;
    case SET_AMD_ARCHITECTURE: set_amd_architecture(flags, value); break;
    case SET_RELOCATABLE: return set_relocatable(flags, value);
    case COMPILE_RELOCATABLE:
        flags->stage = LARGER(flags->stage, STAGE_COMPILE);
        return set_relocatable(flags, "true");
    case SET_SHARED: flags->is_shared = flags->is_position_independent = true; break;
    case LIST_USERS_HEADERS:
        flags->stage = LARGER(flags->stage, (Stage)row->number);
        flags->writes_dependencies = flags->omits_system_headers = true;
        break;
    case SET_DEFAULT_STREAM:
    case SET_FLUSHING:
    case SET_MACHINE:
    case SET_WARP_SIZE: return apply_choice(flags, row->action, value);
    }
    return NULL;
}

// nvcc takes -DA,B for two macros, and -DPAIR=1\,2 for one. A comma in quotes or brackets is kept.
static char *apply_list(Reader reader, const FlagRow *row, const char *word, const char *value) {
    if (reader.is_hosts || reader.flags->driver != DRIVER_NVCC)
        return apply(reader, row, word, value);
    char *item = NULL, *error = NULL;
    int depth = 0;
    bool is_quoted = false;
    for (const char *at = value; !error; at++) {
        is_quoted ^= *at == '"';
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        if (*at && (*at != ',' || (row->action == ADD_MACRO && (is_quoted || depth)))) {
            at += starts_with(at, "\\,");
            append_bytes(&item, at, 1);
            continue;
        }
        if (item) error = apply(reader, row, word, item);
        arrfree(item);
        if (!*at) break;
    }
    return error;
}

static bool has_name(const FlagRow *row, const char *name, size_t length, bool by_start) {
    for (const char *each = row->names; *each; each += *each == ' ') {
        size_t size = strcspn(each, " ");
        bool is_start = each[size - 1] == '*';
        if (by_start ? is_start && !strncmp(name, each, size - 1)
                     : size == length && !strncmp(name, each, size))
            return true;
        each += size;
    }
    return false;
}

static const FlagRow *find_row(const char *name, size_t length, bool by_start) {
    for (size_t i = 0; i < COUNT_OF(FLAG_TABLE); i++)
        if (has_name(&FLAG_TABLE[i], name, length, by_start)) return &FLAG_TABLE[i];
    return NULL;
}

// *value is set to a value that is part of the word.
static const FlagRow *identify(const char *word, const char **value) {
    bool is_long = starts_with(word, "--");
    const char *name = word + 1 + is_long;
    size_t length = strcspn(name, "=");
    const FlagRow *row = find_row(name, length, false);
    *value = row && name[length] ? name + length + 1 : NULL;
    if (row && (row->form != NO_VALUE || !*value)) return row;
    *value = NULL;
    for (size_t i = 0; i < COUNT_OF(JOINED_FLAGS) && !is_long; i++) {
        if (!starts_with(name, JOINED_FLAGS[i])) continue;
        *value = name + strlen(JOINED_FLAGS[i]);
        if (*name == 't' && !isdigit((unsigned char)**value)) return NULL;
        return find_row(JOINED_FLAGS[i], strlen(JOINED_FLAGS[i]), false);
    }
    row = find_row(name, length, true);
    return row && is_long && row->action == PASS_TO_CLANG ? NULL : row;
}

bool is_compiler_flag(const char *word) {
    return *word == '-' && identify(word, &(const char *){NULL});
}

// gcc has -Werror and -O on their own, and nvcc has `-Werror all-warnings` and `-O 3`.
static bool value_is_left_out(const char *word, const char *next) {
    if (!strcmp(word, "-O")) return !next || !isdigit((unsigned char)*next) || next[1];
    return !strcmp(word, "-Werror") && (!next || *next == '-' || strpbrk(next, "./"));
}

static char *read_one(Reader reader, const char *const *words, size_t count, size_t *at) {
    const char *word = words[(*at)++], *next = *at < count ? words[*at] : NULL, *value;
    Flags *flags = reader.flags;
    if (*word == '@') return read_option_file(reader, word + 1);
    if (*word != '-') {
        char ***list = is_linker_input(word) ? &flags->link_words : &flags->sources;
        if (*word) arrput(*list, format_text("%s", word));
        return NULL;
    }
    const FlagRow *row = identify(word, &value);
    if (!row) return format_text("the flag %s is not supported", word);
    if (row->form == NO_VALUE) return apply(reader, row, word, row->text ? row->text : "");
    if (!value && value_is_left_out(word, next)) return NULL;
    if (!value && !next) return format_text("%s needs a value", word);
    if (!value) value = words[(*at)++];
    return row->form == LIST ? apply_list(reader, row, word, value)
                             : apply(reader, row, word, value);
}

static char *read_words(Reader reader, const char *const *words, size_t count) {
    char *error = NULL;
    for (size_t at = 0; at < count && !error;) error = read_one(reader, words, count, &at);
    return error;
}

char *flags_read(Flags *flags, const char *const *words, size_t count) {
    return read_words((Reader){.flags = flags}, words, count);
}

char *flags_read_one(Flags *flags, const char *const *words, size_t count, size_t *at) {
    return read_one((Reader){.flags = flags}, words, count, at);
}

void flags_free(Flags *flags) {
    char **lists[] = {flags->sources,         flags->link_words,     flags->macros,
                      flags->include_folders, flags->system_folders, flags->forced_includes,
                      flags->clang_flags,     flags->run_arguments};
    char *texts[] = {flags->language,         flags->standard,      flags->c_standard,
                     flags->output,           flags->output_folder, flags->dependency_file,
                     flags->dependency_target};
    for (size_t i = 0; i < COUNT_OF(lists); i++) free_texts(lists[i]);
    for (size_t i = 0; i < COUNT_OF(texts); i++) free(texts[i]);
}
