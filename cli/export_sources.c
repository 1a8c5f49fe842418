// Finds the files that a program includes. Every branch of an #if is followed, because nvcc and
// hipcc take other branches than the simulator does.
#include "cli/export.h"
#include "gpu/tool/tokens.h"
#include "sim/files.h"
#include "sim/resources.h"

#include <ctype.h>
#include <errno.h>

// While they are collected, paths are absolute. A folder's ends in a slash.
typedef struct {
    ExportedFile *files;
    char **search_folders;
} Collection;

// FOLDER + NAME with each "." and ".." worked out. Links stay, so files keep the included names.
static char *join_paths(const char *folder, size_t folder_length, const char *name) {
    char *joined = format_text("%.*s/%s", name[0] == '/' ? 0 : (int)folder_length, folder, name);
    char *path = allocate(strlen(joined) + 2, 1), *rest = NULL;
    for (char *part = strtok_r(joined, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        char *last_slash = strrchr(path, '/');
        if (strcmp(part, "..") == 0 && last_slash) *last_slash = '\0';
        if (strcmp(part, ".") != 0 && strcmp(part, "..") != 0)
            sprintf(path + strlen(path), "/%s", part);
    }
    free(joined);
    return path;
}

static size_t folder_length(const char *path) { return path_name(path) - path; }

static char *absolute_folder(const char *folder) {
    char *real = realpath(folder, NULL);
    char *absolute = real ? format_text("%s%s", real, real[1] ? "/" : "") : NULL;
    free(real);
    return absolute;
}

static bool is_collected(const Collection *collection, const char *path) {
    for (size_t i = 0; i < arrlenu(collection->files); i++)
        if (strcmp(collection->files[i].path, path) == 0) return true;
    return false;
}

// Takes over `path`. False if there is no such file.
static bool collect_file(Collection *collection, char *path) {
    ExportedFile file = {.path = path};
    bool known = is_collected(collection, path);
    if (!known) file.text = read_file(path, &file.size);
    if (file.text)
        arrput(collection->files, file);
    else
        free(path);
    return known || file.text;
}

// The vendor's compiler brings its own CUDA and HIP headers, but has no Kokkos or RAJA.
static bool is_subset_header(const char *name) {
    return strncmp(name, "Kokkos", 6) == 0 || strncmp(name, "RAJA", 4) == 0;
}

// Returns whether the file asks for a subset header that the program does not have itself.
static bool collect_includes(Collection *collection, ExportedFile file) {
    bool needs_subsets = false;
    for (struct source_token token = first_token(file.text); token.length;
         token = token_after(token)) {
        struct source_token header = included_name(token);
        if (!header.length) continue;
        char *name = strndup(header.text, header.length);
        bool found =
            header.text[-1] == '"' &&
            collect_file(collection, join_paths(file.path, folder_length(file.path), name));
        for (size_t i = 0; !found && i < arrlenu(collection->search_folders); i++) {
            const char *folder = collection->search_folders[i];
            found = collect_file(collection, join_paths(folder, strlen(folder), name));
        }
        needs_subsets |= !found && is_subset_header(name);
        free(name);
    }
    return needs_subsets;
}

static size_t shared_folder_length(const char *path, size_t length, const char *other) {
    size_t shared = 0;
    for (size_t i = 0; i < length && path[i] == other[i]; i++)
        if (path[i] == '/') shared = i + 1;
    return shared;
}

static void drop_prefix(char *path, size_t length) {
    memmove(path, path + length, strlen(path + length) + 1);
}

static void make_relative(Collection *collection) {
    const char *first = collection->files[0].path;
    size_t root = folder_length(first);
    for (size_t i = 0; i < arrlenu(collection->files); i++)
        root = shared_folder_length(first, root, collection->files[i].path);
    for (size_t i = 0; i < arrlenu(collection->search_folders); i++)
        root = shared_folder_length(first, root, collection->search_folders[i]);
    for (size_t i = 0; i < arrlenu(collection->files); i++)
        drop_prefix(collection->files[i].path, root);
    for (size_t i = 0; i < arrlenu(collection->search_folders); i++)
        drop_prefix(collection->search_folders[i], root);
}

// nvcc passes a source's name through a shell, and splits some options at commas.
static void give_plain_name(Collection *collection, size_t index) {
    char *name = format_text("%s", collection->files[index].path);
    bool changed = false;
    for (char *at = name + folder_length(name); *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("._-", *at)) *at = '_', changed = true;
    while (changed && is_collected(collection, name)) {
        char *longer = format_text("%.*s_%s", (int)folder_length(name), name, path_name(name));
        free(name);
        name = longer;
    }
    free(collection->files[index].path);
    collection->files[index].path = name;
}

static void collect_subsets(Collection *collection, const char *path, const char *exported_path) {
    char **names = list_folder(path);
    bool at_top = strchr(exported_path, '/') == NULL;
    for (size_t i = 0; i < arrlenu(names); i++) {
        if (at_top && !is_subset_header(names[i])) continue;
        char *inner = format_text("%s/%s", path, names[i]);
        ExportedFile file = {.path = format_text("%s/%s", exported_path, names[i])};
        file.text = read_file(inner, &file.size);
        if (file.text) {
            arrput(collection->files, file);
        } else {
            collect_subsets(collection, inner, file.path);
            free(file.path);
        }
        free(inner);
    }
    free_texts(names);
}

static bool collect_operand(Collection *collection, const char *operand) {
    char *folder = format_text("%.*s.", (int)folder_length(operand), operand);
    char *absolute = absolute_folder(folder);
    bool found =
        absolute && collect_file(collection, format_text("%s%s", absolute, path_name(operand)));
    if (!found) complain("cannot read %s: %s", operand, strerror(errno));
    free(absolute);
    free(folder);
    return found;
}

bool collect_sources(const char *const *operands, size_t operand_count,
                     const char *const *include_folders, size_t folder_count,
                     ExportedSources *sources) {
    Collection collection = {0};
    bool found = true, needs_subsets = false;
    for (size_t i = 0; found && i < operand_count; i++)
        found = collect_operand(&collection, operands[i]);
    for (size_t i = 0; i < folder_count; i++) {
        char *folder = absolute_folder(include_folders[i]);
        if (folder) arrput(collection.search_folders, folder);
    }
    if (found && collection.files) {
        operand_count = arrlenu(collection.files);
        for (size_t i = 0; i < arrlenu(collection.files); i++)
            needs_subsets |= collect_includes(&collection, collection.files[i]);
        make_relative(&collection);
        for (size_t i = 0; i < operand_count; i++) give_plain_name(&collection, i);
    }
    char *headers = needs_subsets ? resource_path("sim/include") : NULL;
    if (headers) {
        collect_subsets(&collection, headers, "warpstep-subsets");
        arrput(collection.search_folders, format_text("warpstep-subsets/"));
    }
    free(headers);
    *sources = (ExportedSources){collection.files, collection.search_folders};
    return found;
}

void exported_sources_free(ExportedSources *sources) {
    for (size_t i = 0; i < arrlenu(sources->files); i++) {
        free(sources->files[i].path);
        free(sources->files[i].text);
    }
    arrfree(sources->files);
    free_texts(sources->include_folders);
}
