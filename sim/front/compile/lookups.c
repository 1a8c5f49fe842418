#include "sim/front/compile/lookups.h"

#include "sim/files.h"
#include "sim/front/library_code.h"

typedef struct {
    char *key;
    bool value;
} PathSet;

static void add_path(PathSet **paths, const char *folder, size_t folder_length, const char *name) {
    char *path = *name == '/' ? format_text("%s", name)
                              : format_text("%.*s/%s", (int)folder_length, folder, name);
    shput(*paths, path, true);
    free(path);
}

static void add_in_each(PathSet **paths, char **folders, const char *name) {
    for (size_t i = 0; i < arrlenu(folders); i++)
        add_path(paths, folders[i], strlen(folders[i]), name);
}

// Takes every name after #include or __has_include. One in a comment costs a needless look, no
// more.
static void add_named_headers(PathSet **paths, const Recipe *recipe, const char *input) {
    char *text = read_file(input, NULL);
    size_t folder_length = (size_t)(path_name(input) - input);
    for (const char *at = text; at && (at = strstr(at, "include"));) {
        at += strlen(starts_with(at, "include_next") ? "include_next" : "include");
        at += strspn(at, " \t(");
        if (*at != '"' && *at != '<') continue;
        char *name = strndup(at + 1, strcspn(at + 1, "\">\r\n"));
        add_path(paths, folder_length ? input : ".", folder_length ? folder_length - 1 : 1, name);
        add_in_each(paths, recipe->search_folders, name);
        add_in_each(paths, recipe->library_folders, name);
        free(name);
    }
    free(text);
}

char **list_lookups(const Recipe *recipe, char **inputs) {
    PathSet *paths = NULL;
    sh_new_arena(paths);
    for (size_t i = 0; i < arrlenu(inputs); i++) {
        // The name by which it was found, for a library's header and for a name made by a macro.
        add_in_each(&paths, recipe->search_folders, path_name(inputs[i]));
        for (size_t j = 0; j < arrlenu(recipe->library_folders); j++) {
            const char *name = path_within(recipe->library_folders[j], inputs[i]);
            if (name) add_in_each(&paths, recipe->search_folders, name);
        }
        if (recipe->reads_headers && !is_library_file(recipe->library_folders, inputs[i]))
            add_named_headers(&paths, recipe, inputs[i]);
    }
    char **list = NULL;
    for (ptrdiff_t i = 0; i < shlen(paths); i++) arrput(list, format_text("%s", paths[i].key));
    shfree(paths);
    return list;
}
