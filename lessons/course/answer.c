#include "lessons/course/answer.h"

#include "lessons/course/syntax.h"
#include "sim/files.h"
#include "sim/front/compile.h"

#include <strings.h>

enum { MAX_ANSWER_FILES = 256, LISTED_FILES = 4 };

// ---- The main file

bool may_be_answer(const Exercise *exercise, const char *path) {
    if (exercise->build)
        return !strcasecmp(path_extension(path), path_extension(exercise->submitted[0]));
    return is_source_name(path) && strcasecmp(path_extension(path), ".c") != 0;
}

bool is_named_answer(const Exercise *exercise, const char *path) {
    const char *name = path_name(path);
    if (exercise->build) return !strcasecmp(name, path_name(exercise->submitted[0]));
    size_t length = strlen(exercise->name);
    return may_be_answer(exercise, path) && !strncasecmp(name, exercise->name, length) &&
           name + length == path_extension(name);
}

// Whether the exercise itself has a file of this name, such as an assignment's main.cu.
static bool has_another_role(const Exercise *exercise, const char *path) {
    for (const Handout *each = exercise->handouts; each < END_OF(exercise->handouts); each++)
        if (!strcmp(path_name(each->name), path_name(path))) return true;
    for (ptrdiff_t i = 0; i < arrlen(exercise->submitted); i++)
        if (!strcmp(path_name(exercise->submitted[i]), path_name(path))) return true;
    return false;
}

// How sure it is that a file is the main one. A function that a driver calls has no known name.
typedef enum { NO_ANSWER, ANY_SOURCE, DEFINES_FUNCTION, NAMED_ANSWER } Evidence;

static Evidence evidence_for(const Exercise *exercise, const SourceText *file) {
    if (is_named_answer(exercise, file->path)) return NAMED_ANSWER;
    if (!may_be_answer(exercise, file->path) || has_another_role(exercise, file->path))
        return NO_ANSWER;
    return exercise->function && source_defines(file->text, exercise->function) ? DEFINES_FUNCTION
                                                                                : ANY_SOURCE;
}

bool is_answer(const Exercise *exercise, const SourceText *file) {
    return evidence_for(exercise, file) >=
           (exercise->build || exercise->driver ? ANY_SOURCE : DEFINES_FUNCTION);
}

static int depth_of(const char *path) {
    int depth = 0;
    for (; *path; path++) depth += *path == '/';
    return depth;
}

static void describe_tie(char **problem, const Exercise *exercise, const SourceText **best) {
    append_text(problem, "There are several source files (");
    for (ptrdiff_t i = 0; i < SMALLER(arrlen(best), LISTED_FILES); i++)
        append_text(problem, "%s%s", i ? ", " : "", best[i]->path);
    append_text(problem, "%s). Hand in just one, or call only the answer %s%s.",
                arrlen(best) > LISTED_FILES ? ", ..." : "",
                exercise->build ? path_name(exercise->submitted[0]) : exercise->name,
                exercise->build ? "" : path_extension(best[0]->path));
}

const SourceText *answer_choose(const Exercise *exercise, const SourceText *files, char **problem) {
    const SourceText **best = NULL;
    Evidence strongest = ANY_SOURCE;
    for (const SourceText *file = files; file < END_OF(files); file++) {
        Evidence evidence = evidence_for(exercise, file);
        // Of equals, one in a deeper folder is taken for an old copy.
        int deeper =
            best && evidence == strongest ? depth_of(file->path) - depth_of(best[0]->path) : -1;
        if (evidence < strongest || deeper > 0) continue;
        if (deeper < 0) arrfree(best);
        strongest = evidence;
        if (!best || strcmp(best[0]->text, file->text) != 0) arrput(best, file);
    }
    const SourceText *chosen = arrlen(best) == 1 ? best[0] : NULL;
    if (!best)
        append_text(problem, "There is no %s file.",
                    exercise->build ? path_name(exercise->submitted[0]) : ".cu or .hip");
    else if (!chosen)
        describe_tie(problem, exercise, best);
    arrfree(best);
    return chosen;
}

// ---- The others

typedef struct {
    const Exercise *exercise;
    const SourceText *uploaded;
    Answer answer;
} Gathering;

static const char *path_beside(Gathering *gathering, const char *file, const char *name) {
    char *joined = format_text("%.*s%s", (int)(path_name(file) - file), file, name);
    char *path = plain_path(joined);
    free(joined);
    return loader_keep(&gathering->answer.loader, path);
}

// Its text is NULL if there is no such text file.
static SourceText look_up(Gathering *gathering, const char *path) {
    const SourceText *uploaded = gathering->uploaded;
    for (const SourceText *file = uploaded; file < END_OF(uploaded); file++)
        if (!strcmp(file->path, path)) return *file;
    return (SourceText){path, uploaded ? NULL : loader_read(&gathering->answer.loader, path),
                        false};
}

static bool is_gathered(Gathering *gathering, const char *path) {
    const SourceText *files = gathering->answer.files;
    const char *main = path_beside(gathering, files->path, path_name(files->path));
    for (const SourceText *file = files; file < END_OF(files); file++)
        if (!strcmp(file == files ? main : file->path, path)) return true;
    return false;
}

static void add_file(Gathering *gathering, SourceText file);

// False if there is no such file.
static bool add_beside(Gathering *gathering, const char *neighbour, const char *name) {
    const char *path = path_beside(gathering, neighbour, name);
    if (is_gathered(gathering, path)) return true;
    SourceText file = look_up(gathering, path);
    if (file.text) add_file(gathering, file);
    return file.text != NULL;
}

static void add_file(Gathering *gathering, SourceText file) {
    if (arrlen(gathering->answer.files) == MAX_ANSWER_FILES) return;
    arrput(gathering->answer.files, file);
    char **names = source_includes(file.text);
    for (ptrdiff_t i = 0; i < arrlen(names); i++)
        if (*names[i] != '/' && !add_beside(gathering, file.path, names[i]))
            add_beside(gathering, gathering->answer.files->path, names[i]);
    free_texts(names);
}

// They may lie as in the teacher's project, or all in one folder.
static void add_submitted(Gathering *gathering, const char *main) {
    char **submitted = gathering->exercise->submitted;
    for (ptrdiff_t i = 1; i < arrlen(submitted); i++) {
        char *from_main = NULL;
        for (int up = depth_of(submitted[0]); up > 0; up--) append_text(&from_main, "../");
        append_text(&from_main, "%s", submitted[i]);
        if (!add_beside(gathering, main, from_main))
            add_beside(gathering, main, path_name(submitted[i]));
        arrfree(from_main);
    }
}

static char **names_beside(const Gathering *gathering, const char *main) {
    int length = (int)(path_name(main) - main);
    char *folder = format_text("%.*s.", length, main);
    char **names = gathering->uploaded ? NULL : list_folder(folder);
    for (const SourceText *file = gathering->uploaded; file < END_OF(gathering->uploaded); file++)
        if (path_name(file->path) - file->path == length && !strncmp(file->path, main, length))
            arrput(names, format_text("%s", file->path + length));
    free(folder);
    return names;
}

static bool answer_defines(const Answer *answer, const char *function) {
    for (const SourceText *file = answer->files; file < END_OF(answer->files); file++)
        if (source_defines(file->text, function)) return true;
    return false;
}

// Links the source beside the main one that defines a function, unless it is a program or an
// answer of its own.
static void link_definition(Gathering *gathering, const char *function) {
    const char *main = gathering->answer.files->path;
    char **names = names_beside(gathering, main);
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        if (!is_source_name(names[i])) continue;
        SourceText file = look_up(gathering, path_beside(gathering, main, names[i]));
        if (!file.text || !source_defines(file.text, function) ||
            source_defines(file.text, "main") ||
            source_defines(file.text, gathering->exercise->function) ||
            is_gathered(gathering, file.path))
            continue;
        arrput(gathering->answer.linked, file.path);
        add_file(gathering, file);
        break;
    }
    free_texts(names);
}

static void add_linked(Gathering *gathering) {
    // The list of files grows meanwhile.
    for (ptrdiff_t i = 0; i < arrlen(gathering->answer.files); i++) {
        char **functions = source_prototypes(gathering->answer.files[i].text);
        for (ptrdiff_t j = 0; j < SMALLER(arrlen(functions), MAX_ANSWER_FILES); j++)
            if (!answer_defines(&gathering->answer, functions[j]))
                link_definition(gathering, functions[j]);
        free_texts(functions);
    }
}

Answer answer_gather(const Exercise *exercise, const SourceText *main, const SourceText *uploaded) {
    Gathering gathering = {exercise, uploaded, {0}};
    add_file(&gathering, *main);
    if (exercise->build)
        add_submitted(&gathering, main->path);
    else
        add_linked(&gathering);
    return gathering.answer;
}

void answer_free(Answer *answer) {
    arrfree(answer->files);
    arrfree(answer->linked);
    loader_free(&answer->loader);
}

uint64_t answer_fingerprint(const Answer *answer) {
    char *tokens = NULL;
    for (const SourceText *file = answer->files; file < END_OF(answer->files); file++)
        FOR_EACH_TOKEN(token, file->text)
    append_text(&tokens, "%.*s ", (int)token.length, token.text);
    uint64_t hash = hash_bytes(tokens, arrlenu(tokens));
    arrfree(tokens);
    return hash;
}
