#include "lessons/course/lesson.h"

#include "lessons/course/marking.h"
#include "sim/finding.h"

#include <ctype.h>

enum { LESSON_FORMAT = 2, MOST_CHOICES = 9 };

typedef struct {
    Lesson *lesson;
    Loader *loader;
    LessonStop stop;
    bool is_thinking;   // the latest question began with "Think", and so is never marked
    bool awaits_answer; // inside <details>, before its first quoted value
} Reader;

static LessonProgram *find_program(const Lesson *lesson, const char *name) {
    for (ptrdiff_t i = 0; i < arrlen(lesson->programs); i++)
        if (!strcmp(lesson->programs[i].name, name)) return &lesson->programs[i];
    return NULL;
}

static const char *find_value(char **words, const char *key) {
    for (ptrdiff_t i = 1; i < arrlen(words); i++)
        if (value_of(words[i], key)) return value_of(words[i], key);
    return NULL;
}

// `keys` has a space on each side of every key.
static void allow_keys(Loader *loader, char **words, ptrdiff_t first, const char *keys) {
    for (ptrdiff_t i = first; i < arrlen(words); i++) {
        char *key = format_text(" %.*s ", (int)strcspn(words[i], "="), words[i]);
        if (!strchr(words[i], '=') || !strstr(keys, key))
            loader_fail(loader, "'%s' is not KEY=VALUE with one of these keys:%s", words[i], keys);
        free(key);
    }
}

// ---- Stops

static void read_moment(Loader *loader, char **words, LessonStop *stop) {
    static const char *const NAMES[] = {
        [AT_START] = "start", [AT_END] = "end", [AT_DONE] = "done", [AT_FINDING] = "finding"};
    const char *at = find_value(words, "at"), *barrier = find_value(words, "barrier");
    if (at && barrier) loader_fail(loader, "give either at= or barrier=");
    if (barrier && loader_number(loader, barrier, 1, UINT32_MAX, &stop->barrier))
        stop->kind = AT_BARRIER;
    if (!at) return;
    for (stop->kind = AT_START; stop->kind <= AT_FINDING; stop->kind++)
        if (NAMES[stop->kind] && !strcmp(NAMES[stop->kind], at)) return;
    loader_fail(loader, "at= is start, end, done or finding");
}

// A line's number, or some of its text, which stays right when lines are added above it.
static uint64_t read_line(Loader *loader, const char *value, const char *source) {
    uint64_t number = 0;
    if (!value[strspn(value, "0123456789")]) {
        loader_number(loader, value, 1, INT32_MAX, &number);
        return number;
    }
    const char *found = source ? strstr(source, value) : NULL;
    if (!found || strstr(found + strcspn(found, "\n"), value))
        loader_fail(loader, "%s line of the program has the text '%s'",
                    found ? "more than one" : "no", value);
    for (number = 1; found && source < found; source++) number += *source == '\n';
    return number;
}

// Each key resets the ones that lie within it.
static LessonStop read_stop(Reader *reader, char **words) {
    LessonStop stop = reader->stop;
    const char *value = find_value(words, "program");
    if (value) {
        const LessonProgram *program = find_program(reader->lesson, value);
        if (program)
            stop = (LessonStop){.program = program - reader->lesson->programs, .launch = 1};
        else
            loader_fail(reader->loader, "no program '%s' is declared before this", value);
    }
    value = find_value(words, "kernel");
    if (value) stop = (LessonStop){.program = stop.program, .kernel = value, .launch = 1};
    value = find_value(words, "launch");
    if (value) {
        stop = (LessonStop){.program = stop.program, .kernel = stop.kernel};
        loader_number(reader->loader, value, 1, UINT32_MAX, &stop.launch);
    }
    value = find_value(words, "block");
    if (value) {
        stop.kind = AT_START;
        loader_number(reader->loader, value, 0, UINT32_MAX, &stop.block);
    }
    const char *line = find_value(words, "line");
    if (value || find_value(words, "at") || find_value(words, "barrier")) stop.line = 0;
    if (line) {
        if (find_value(words, "at")) loader_fail(reader->loader, "give either at= or line=");
        stop.kind = AT_START;
        stop.line =
            read_line(reader->loader, line, reader->lesson->programs[stop.program].source.text);
    }
    read_moment(reader->loader, words, &stop);
    return stop;
}

// ---- Programs

static uint32_t read_kinds(Loader *loader, const char *list) {
    uint32_t kinds = 0;
    for (char *rest = loader_keep(loader, format_text("%s", list)); rest;) {
        const char *name = strsep(&rest, ",");
        FindingKind kind;
        if (finding_kind_named(name, &kind))
            kinds |= 1U << kind;
        else
            loader_fail(loader, "there is no kind of finding called '%s'", name);
    }
    return kinds;
}

static void program_free(LessonProgram *program) {
    arrfree(program->options.defines);
    arrfree(program->arguments);
}

static void add_program(Lesson *lesson, const char *name, char **words, const char *diff) {
    Loader *loader = &lesson->loader;
    const char *file = find_value(words, "file"), *options = find_value(words, "options");
    const char *arguments = find_value(words, "arguments"), *finds = find_value(words, "finds");
    uint64_t status = 0;
    if (find_value(words, "exit"))
        loader_number(loader, find_value(words, "exit"), 0, 255, &status);
    if (!file) file = source_name_in(loader, lesson->folder, "program");
    LessonProgram program = {.name = name,
                             .line = loader->line,
                             .source = source_text_load(loader, lesson->folder, file, diff),
                             .options = run_options_parse(loader, options ? options : ""),
                             .arguments = loader_split(loader, arguments ? arguments : ""),
                             .expected_kinds = finds ? read_kinds(loader, finds) : 0,
                             .exit_status = (int)status};
    arrins(program.arguments, 0, "program");
    arrput(program.arguments, NULL);
    LessonProgram *earlier = find_program(lesson, name);
    if (!earlier) {
        arrput(lesson->programs, program);
        return;
    }
    if (earlier != lesson->programs) loader_fail(loader, "'%s' is declared twice", name);
    program_free(earlier);
    *earlier = program;
}

// ---- The text

static void add_claim(Reader *reader, Claim claim) {
    claim.line = reader->loader->line;
    arrput(reader->lesson->claims, claim);
}

// <!-- choice N --> opens an answer, and the numbered list before that answer gives the choices.
static void read_choice(Reader *reader, size_t index) {
    const Paragraph *paragraphs = reader->lesson->paragraphs;
    char **words = paragraphs[index].words;
    if (paragraphs[index - 1].kind != PARAGRAPH_FOLD || arrlen(words) != 2) {
        loader_fail(reader->loader, "<!-- choice N --> must be the first thing in an answer");
        return;
    }
    Slide *question = &arrlast(reader->lesson->slides) - 1;
    while (isdigit((unsigned char)*paragraphs[index - 2 - question->choices].marker))
        question->choices++;
    uint64_t right = 0;
    if (question->choices < 2 || question->choices > MOST_CHOICES ||
        strcmp(paragraphs[index - 1 - question->choices].marker, "1.") != 0)
        loader_fail(reader->loader, "a list numbered from 1, of 2 to 9 choices, must come just "
                                    "before this answer");
    else if (loader_number(reader->loader, words[1], 1, question->choices, &right))
        question->right_choice = right;
    reader->awaits_answer = false;
}

static void read_directive(Reader *reader, size_t index) {
    Lesson *lesson = reader->lesson;
    char **words = lesson->paragraphs[index].words;
    if (!strcmp(words[0], "stop")) {
        allow_keys(reader->loader, words, 1, " program kernel launch block barrier line at ");
        arrlast(lesson->slides).stop = reader->stop = read_stop(reader, words);
        arrlast(lesson->slides).moves = true;
        add_claim(reader, (Claim){.kind = CLAIM_STOP, .stop = reader->stop});
    } else if (!strcmp(words[0], "program") && arrlen(words) > 1 && !strchr(words[1], '=')) {
        allow_keys(reader->loader, words, 2, " file options arguments finds exit ");
        add_program(lesson, words[1], words, document_diff_after(lesson->paragraphs, index));
    } else if (!strcmp(words[0], "choice")) {
        read_choice(reader, index);
    } else {
        loader_fail(reader->loader,
                    "a comment must start with 'stop', 'program NAME', 'choice' or 'note'");
    }
}

static void read_quote(Reader *reader, const Span *span) {
    reader->loader->line = span->line;
    allow_keys(reader->loader, span->claim, 1,
               " program kernel launch block barrier line at thread ");
    Claim claim = {.kind = CLAIM_VALUE,
                   .stop = read_stop(reader, span->claim),
                   .what = span->claim[0],
                   .text = span->text};
    const char *thread = find_value(span->claim, "thread");
    if (thread) loader_number(reader->loader, thread, 0, UINT32_MAX, &claim.thread);
    if (starts_with(claim.what, "estimate.")) claim.kind = CLAIM_ESTIMATE;
    if (starts_with(claim.what, "h100.")) claim.kind = CLAIM_RECORDED_TIME;
    add_claim(reader, claim);
    if (!reader->awaits_answer) return;
    reader->awaits_answer = false;
    Slide *slides = reader->lesson->slides;
    slides[arrlen(slides) - 2].answer = span->text;
    if (reader->lesson->format > 1 && (claim.kind != CLAIM_VALUE || !answer_is_values(span->text)))
        loader_fail(reader->loader,
                    "nobody could type `%s` as a prediction: offer choices, or ask "
                    "with **Think:**",
                    span->text);
}

static void read_code(Reader *reader, const Paragraph *code) {
    bool is_output = !strcmp(code->language, "output");
    bool is_source = !strcmp(code->language, "cuda") || !strcmp(code->language, "hip");
    if (code->spans && (is_output || is_source))
        add_claim(reader, (Claim){.kind = is_output ? CLAIM_OUTPUT_LINES : CLAIM_SOURCE_LINES,
                                  .stop = reader->stop,
                                  .text = code->spans[0].text});
}

static void begin_slide(Reader *reader, size_t first, size_t fresh) {
    Slide slide = {.first = first, .fresh = fresh, .stop = reader->stop};
    arrput(reader->lesson->slides, slide);
}

static void read_paragraph(Reader *reader, size_t index) {
    Lesson *lesson = reader->lesson;
    const Paragraph *paragraph = &lesson->paragraphs[index];
    if (paragraph->line) reader->loader->line = paragraph->line;
    if (paragraph->kind == PARAGRAPH_FOLD || paragraph->kind == PARAGRAPH_FOLD_END)
        reader->awaits_answer = paragraph->kind == PARAGRAPH_FOLD && !reader->is_thinking;
    if (paragraph->kind == PARAGRAPH_FOLD || paragraph->kind == PARAGRAPH_HEADING)
        reader->is_thinking = false;
    for (const Span *span = paragraph->spans; span < END_OF(paragraph->spans); span++)
        if (span->style & SPAN_STRONG && starts_with(span->text, "Think"))
            reader->is_thinking = true;
    if (paragraph->kind == PARAGRAPH_HEADING && paragraph->level == 2) {
        reader->awaits_answer = false;
        begin_slide(reader, index, index);
    } else if (paragraph->kind == PARAGRAPH_FOLD) {
        arrlast(lesson->slides).asks = true;
        size_t page = arrlast(lesson->slides).first;
        begin_slide(reader, page, index);
    } else if (paragraph->kind == PARAGRAPH_DIRECTIVE) {
        read_directive(reader, index);
    } else if (paragraph->kind == PARAGRAPH_CODE) {
        read_code(reader, paragraph);
    }
    for (ptrdiff_t i = 0; i < arrlen(paragraph->spans); i++)
        if (paragraph->spans[i].claim) read_quote(reader, &paragraph->spans[i]);
    arrlast(lesson->slides).end = index + 1;
}

static bool read_head(Lesson *lesson) {
    Loader *loader = &lesson->loader;
    const Paragraph *head = lesson->paragraphs;
    loader->line = 1;
    if (arrlen(head) < 2 || head[0].kind != PARAGRAPH_DIRECTIVE ||
        strcmp(head[0].words[0], "lesson") != 0 || !find_value(head[0].words, "format") ||
        head[1].kind != PARAGRAPH_HEADING || head[1].level != 1)
        return loader_fail(loader, "a lesson starts with <!-- lesson format=2 --> and a # title");
    const char *format = find_value(head[0].words, "format");
    if (!loader_format(loader, format, LESSON_FORMAT)) return false;
    lesson->format = strtoul(format, NULL, 10);
    allow_keys(loader, head[0].words, 1, " format part ");
    lesson->part = find_value(head[0].words, "part");
    if (!lesson->part) lesson->part = "";
    lesson->title = paragraph_text(loader, &head[1]);
    return !loader->error;
}

bool lesson_load(Lesson *lesson, const char *folder) {
    *lesson = (Lesson){0};
    Loader *loader = &lesson->loader;
    lesson->folder = loader_keep(loader, format_text("%s", folder));
    const char *markdown = loader_read_in(loader, folder, "lesson.md");
    if (!markdown) return false;
    lesson->paragraphs = document_parse(loader, markdown);
    if (!read_head(lesson)) return false;
    add_program(lesson, "main", NULL, NULL);
    Reader reader = {.lesson = lesson, .loader = loader, .stop = {.launch = 1}};
    begin_slide(&reader, 1, 1);
    for (size_t i = 1; i < arrlenu(lesson->paragraphs) && !loader->error; i++)
        read_paragraph(&reader, i);
    return !loader->error;
}

void lesson_free(Lesson *lesson) {
    for (ptrdiff_t i = 0; i < arrlen(lesson->programs); i++) program_free(&lesson->programs[i]);
    arrfree(lesson->programs);
    arrfree(lesson->claims);
    arrfree(lesson->slides);
    document_free(lesson->paragraphs);
    loader_free(&lesson->loader);
}

bool lesson_quotes_times(const Lesson *lesson) {
    for (const Claim *claim = lesson->claims; claim < END_OF(lesson->claims); claim++)
        if (claim->kind == CLAIM_ESTIMATE || claim->kind == CLAIM_RECORDED_TIME) return true;
    return false;
}
