#include "lessons/course/verdict.h"

#include <inttypes.h>

enum { VERDICT_VERSION = 1, WORDING_FIELDS = 5 }; // the first of the fields below

typedef struct {
    const char *key;
    size_t offset;
} Key;

static const Key FIELDS[] = {{"reason", offsetof(Verdict, reason)},
                             {"input", offsetof(Verdict, input)},
                             {"summary", offsetof(Verdict, summary)},
                             {"details", offsetof(Verdict, details)},
                             {"command", offsetof(Verdict, command)},
                             {"file", offsetof(Verdict, file)},
                             {"compiler_error", offsetof(Verdict, compiler_error)},
                             {"measured_at", offsetof(Verdict, measured_at)}};

static const Key NUMBERS[] = {{"cases", offsetof(Verdict, cases)},
                              {"cases_passed", offsetof(Verdict, cases_passed)},
                              {"worth", offsetof(Verdict, worth)},
                              {"earned", offsetof(Verdict, earned)}};

static uint64_t *number_of(const Verdict *verdict, size_t index) {
    return (uint64_t *)((char *)verdict + NUMBERS[index].offset);
}

static char **field_of(const Verdict *verdict, size_t index) {
    return (char **)((char *)verdict + FIELDS[index].offset);
}

void verdict_fail(Verdict *verdict, const char *reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *summary = format_text_list(format, arguments);
    va_end(arguments);
    append_text(&verdict->reason, "%s", reason);
    append_printable(&verdict->summary, summary, strlen(summary));
    free(summary);
}

void verdict_unsay(Verdict *verdict) {
    for (size_t i = 0; i < WORDING_FIELDS; i++) arrfree(*field_of(verdict, i));
}

void verdict_free(Verdict *verdict) {
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++) arrfree(*field_of(verdict, i));
}

char *verdict_text(const Verdict *verdict, const char *exercise) {
    char *text = NULL;
    if (verdict->reason)
        append_text(&text, "%s: FAILED [%s]\n", exercise, verdict->reason);
    else
        append_text(&text, "%s: PASSED\n", exercise);
    if (verdict->file) append_text(&text, "File: %s\n", verdict->file);
    if (verdict->has_parts)
        append_text(&text,
                    "It earns %" PRIu64 " of %" PRIu64 " parts, with %" PRIu64 " of %" PRIu64
                    " cases right.\n",
                    verdict->earned, verdict->worth, verdict->cases_passed, verdict->cases);
    if (verdict->input)
        append_text(&text, "%s: %s\n",
                    verdict->is_run ? "Failing run" : "Smallest failing input found",
                    verdict->input);
    append_text(&text, "%s\n", verdict->summary);
    if (verdict->details) append_text(&text, "\n%s", verdict->details);
    if (verdict->command) append_text(&text, "\nSee it in the stepper:\n  %s\n", verdict->command);
    return text;
}

json_t *verdict_to_json(const Verdict *verdict) {
    json_t *json = json_pack("{si sb}", "version", VERDICT_VERSION, "passed", !verdict->reason);
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        json_object_set_new(json, FIELDS[i].key, json_pack("s?", *field_of(verdict, i)));
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
        json_object_set_new(json, NUMBERS[i].key, json_integer((json_int_t)*number_of(verdict, i)));
    json_t *counters = verdict->measured_at ? json_object() : json_null();
    for (Counter counter = 0; counter < COUNTER_COUNT && verdict->measured_at; counter++)
        json_object_set_new(counters, COUNTER_NAMES[counter].name,
                            json_integer((json_int_t)verdict->tally.of[counter]));
    json_object_set_new(json, "counters", counters);
    return json;
}

bool verdict_from_json(Verdict *verdict, const char *text) {
    *verdict = (Verdict){0};
    json_t *json = json_loads(text, 0, NULL);
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++) {
        const char *value = json_string_value(json_object_get(json, FIELDS[i].key));
        if (value) append_printable(field_of(verdict, i), value, strlen(value));
    }
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
        *number_of(verdict, i) = json_integer_value(json_object_get(json, NUMBERS[i].key));
    const json_t *counters = json_object_get(json, "counters");
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        verdict->tally.of[counter] =
            json_integer_value(json_object_get(counters, COUNTER_NAMES[counter].name));
    bool is_whole = json_integer_value(json_object_get(json, "version")) == VERDICT_VERSION &&
                    json_is_true(json_object_get(json, "passed")) == !verdict->reason &&
                    verdict->summary;
    json_decref(json);
    if (!is_whole) verdict_free(verdict);
    return is_whole;
}

// The length of the printable character at `bytes`, or 0.
static size_t printable_length(const unsigned char *bytes, size_t size) {
    if (*bytes < 0x80) return (*bytes >= ' ' && *bytes != 0x7f) || *bytes == '\n' || *bytes == '\t';
    size_t length = *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
    if (length > size || (bytes[0] == 0xc2 && bytes[1] < 0xa0)) return 0; // a C1 control
    json_t *character = json_stringn((const char *)bytes, length);        // NULL unless UTF-8
    json_decref(character);
    return character ? length : 0;
}

void append_printable(char **text, const char *bytes, size_t size) {
    append_bytes(text, "", 0);
    for (size_t at = 0, length; at < size; at += LARGER(length, 1)) {
        length = printable_length((const unsigned char *)bytes + at, size - at);
        if (length)
            append_bytes(text, bytes + at, length);
        else
            append_text(text, "\\x%02x", (unsigned char)bytes[at]);
    }
}
