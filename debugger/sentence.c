#include "debugger/sentence.h"

void sentence_add(Sentence *sentence, const char *verb, const char *object, ...) {
    if (sentence->count == 0 || strcmp(sentence->clauses[sentence->count - 1].verb, verb) != 0) {
        sentence->is_cut |= sentence->count == MAX_CLAUSES;
        if (sentence->is_cut) return;
        sentence->clauses[sentence->count++].verb = verb;
    }
    size_t index = sentence->clauses[sentence->count - 1].count++;
    if (index >= MAX_OBJECTS) return;
    va_list arguments;
    va_start(arguments, object);
    char *text = format_text_list(object, arguments);
    va_end(arguments);
    sentence->clauses[sentence->count - 1].objects[index] = label_format("%s", text);
    free(text);
}

static const char *separator(size_t index, size_t count, const char *last) {
    return index == 0 ? " " : index + 1 == count ? last : ", ";
}

void append_sentence(char **text, const Sentence *sentence) {
    const char *last = " and ";
    for (size_t i = 0; i < sentence->count; i++)
        if (sentence->clauses[i].count > 1 || strchr(sentence->clauses[i].objects[0].text, ','))
            last = ", and ";
    for (size_t i = 0; i < sentence->count; i++) {
        size_t count = sentence->clauses[i].count;
        append_text(text, "%s%s", separator(i, sentence->count + sentence->is_cut, last),
                    sentence->clauses[i].verb);
        for (size_t j = 0; j < SMALLER(count, MAX_OBJECTS); j++)
            append_text(text, "%s%s", separator(j, count, " and "),
                        sentence->clauses[i].objects[j].text);
        if (count > MAX_OBJECTS) append_text(text, " and %zu more", count - MAX_OBJECTS);
    }
    append_text(text, "%s.", sentence->is_cut ? ", and more" : "");
}
