#include "debugger/sources.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static void split_lines(Source *source) {
    char *line = source->text;
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    while (*line) {
        arrput(source->lines, line);
        char *end = line + strcspn(line, "\r\n");
        line = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] ? 1 : 0);
        *end = '\0';
    }
}

const Source *sources_get(Source **sources, const char *path) {
    for (ptrdiff_t i = 0; i < arrlen(*sources); i++)
        if (strcmp((*sources)[i].path, path) == 0) return &(*sources)[i];
    Source source = {.path = format_text("%s", path)};
    if (stat(path, &source.status) == 0 && S_ISREG(source.status.st_mode))
        source.text = read_file(path, NULL);
    if (source.text) split_lines(&source);
    arrput(*sources, source);
    return &arrlast(*sources);
}

void sources_free(Source *sources) {
    for (ptrdiff_t i = 0; i < arrlen(sources); i++) {
        free(sources[i].path);
        free(sources[i].text);
        arrfree(sources[i].lines);
    }
    arrfree(sources);
}

bool sources_were_saved(Source *sources) {
    bool were_saved = false;
    for (ptrdiff_t i = 0; i < arrlen(sources); i++) {
        // While an editor saves, the file may be missing or empty for a moment.
        struct stat now, *then = &sources[i].status;
        if (stat(sources[i].path, &now) != 0 || now.st_size == 0) continue;
        were_saved |= now.st_ino != then->st_ino || now.st_size != then->st_size ||
                      now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
                      now.st_mtim.tv_nsec != then->st_mtim.tv_nsec;
        *then = now;
    }
    return were_saved;
}

const char *source_text_at(const Source *source, int line) {
    return line >= 1 && line <= arrlen(source->lines) ? source->lines[line - 1] : "";
}
