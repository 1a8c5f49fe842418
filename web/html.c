// Puts the data, the style and the modules of web/app into one file.
//
// The data goes in as compressed Base64, so nothing of the user's can ever be read as markup. Each
// module goes in as a data URL that an import map names, so the files run just as they are written.
#include "sim/files.h"
#include "sim/resources.h"
#include "web/page.h"
#include "web/writer.h"

#include <resolv.h>
#include <zlib.h>

// Of zlib's nine. The wait for a large page matters more than its last few bytes.
enum { PACKING_LEVEL = 4 };

static void append_base64(char **html, const void *bytes, size_t size) {
    size_t room = size / 3 * 4 + 8;
    char *text = allocate(room, 1);
    append_bytes(html, text, (size_t)b64_ntop(bytes, size, text, room));
    free(text);
}

static void append_data(char **html, const json_t *data) {
    char *text = json_dumps(data, JSON_COMPACT);
    uLongf size = compressBound(strlen(text));
    Bytef *packed = allocate(size, 1);
    compress2(packed, &size, (const Bytef *)text, strlen(text), PACKING_LEVEL);
    append_base64(html, packed, size);
    free(packed);
    free(text);
}

// "" if it cannot be read.
static char *read_part(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name), *text = read_file(path, NULL);
    free(path);
    return text ? text : format_text("%s", "");
}

static void append_modules(char **html, const char *folder) {
    char **names = list_folder(folder);
    const char *separator = "";
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        if (strcmp(path_extension(names[i]), ".js") != 0) continue;
        char *module = read_part(folder, names[i]);
        append_text(html, "%s\"#%.*s\": \"data:text/javascript;charset=utf-8;base64,", separator,
                    (int)(strlen(names[i]) - strlen(".js")), names[i]);
        append_base64(html, module, strlen(module));
        append_text(html, "\"");
        separator = ",\n";
        free(module);
    }
    free_texts(names);
}

// Copies the template up to the marker, and returns what follows that.
static const char *copy_until(char **html, const char *template, const char *marker) {
    const char *found = strstr(template, marker);
    append_bytes(html, template, found ? (size_t)(found - template) : strlen(template));
    return found ? found + strlen(marker) : "";
}

char *wrap_in_html(const json_t *data) {
    char *folder = resource_path("web/app"), *html = NULL;
    if (!folder) return NULL;
    char *template = read_part(folder, "page.html"), *style = read_part(folder, "page.css");
    const char *rest = copy_until(&html, template, "@STYLE@");
    append_text(&html, "%s", style);
    rest = copy_until(&html, rest, "@MODULES@");
    append_modules(&html, folder);
    rest = copy_until(&html, rest, "@DATA@");
    append_data(&html, data);
    append_text(&html, "%s", rest);
    if (!*rest) arrfree(html);
    free(style);
    free(template);
    free(folder);
    return html;
}

bool is_replay_page(const char *text) {
    return starts_with(text, "<!doctype html>") &&
           strstr(text, "<meta name=\"generator\" content=\"warpstep replay\">");
}
