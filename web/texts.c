#include "debugger/labels.h"
#include "web/writer.h"

#include <limits.h>
#include <wchar.h>

Texts texts_start(void) {
    Texts texts = {.list = json_array()};
    sh_new_arena(texts.by_text);
    text_number(&texts, "");
    return texts;
}

void texts_free(Texts *texts) {
    json_decref(texts->list);
    shfree(texts->by_text);
    hmfree(texts->by_number);
}

uint32_t text_number(Texts *texts, const char *text) {
    ptrdiff_t found = shgeti(texts->by_text, text);
    if (found >= 0) return texts->by_text[found].value;
    uint32_t number = (uint32_t)json_array_size(texts->list);
    json_array_append_new(texts->list, page_text(text));
    shput(texts->by_text, text, number);
    return number;
}

// Finding a float's shortest digits is slow, so each is done once.
uint32_t value_text_number(Texts *texts, const Scene *scene, Value value) {
    if (!value.type) return NO_TEXT;
    if (!value.defined || value.type->kind == TYPE_POINTER)
        return text_number(texts, short_value(scene, value).text);
    struct NumberKey key = {value.bits, type_in_trace(value.type)};
    ptrdiff_t found = hmgeti(texts->by_number, key);
    if (found >= 0) return texts->by_number[found].value;
    uint32_t number = text_number(texts, short_value(scene, value).text);
    hmput(texts->by_number, key, number);
    return number;
}

json_t *page_text(const char *text) {
    char *clean = NULL;
    append_text(&clean, "%s", "");
    while (text && *text) {
        wchar_t character = (unsigned char)*text;
        size_t size = character < 0x80 ? 1 : mbrtowc(&character, text, MB_LEN_MAX, &(mbstate_t){0});
        if (size > MB_LEN_MAX || character > 0x10ffff)
            append_text(&clean, "�");
        else if (character < L' ' && character != L'\n' && character != L'\t')
            append_text(&clean, "%lc", (wint_t)(L'␀' + character));
        else
            append_bytes(&clean, text, size);
        text += size > MB_LEN_MAX ? 1 : size;
    }
    json_t *string = json_string(clean);
    arrfree(clean);
    return string ? string : json_string("");
}

void append_number(json_t *array, int64_t number) {
    json_array_append_new(array, json_integer(number));
}
