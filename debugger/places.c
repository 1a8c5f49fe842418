// Places written as text, for `--at` and the `g` key: "kernel=scan,block=1,barrier=3".
#include "debugger/debugger.h"

#include <ctype.h>
#include <errno.h>

typedef struct {
    const char *kernel, *cell;
    uint64_t launch, block, barrier;
    bool has_launch, has_block, wants_writer;
    enum { AT_HERE, AT_BARRIER, AT_END, AT_DONE, AT_FINDING } moment;
} Destination;

static bool parse_count(const char *text, uint64_t *number) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && errno == 0;
}

static const char *value_of(const char *word, const char *key) {
    return strncmp(word, key, strlen(key)) == 0 ? word + strlen(key) : NULL;
}

static bool parse_word(const char *word, Destination *to) {
    const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : word;
    if (value_of(word, "launch=")) return to->has_launch = parse_count(value, &to->launch);
    if (value_of(word, "block=") || isdigit((unsigned char)*word))
        return to->has_block = parse_count(value, &to->block);
    if (value_of(word, "barrier=") || strcmp(word, "start") == 0) {
        to->moment = AT_BARRIER;
        return value == word || parse_count(value, &to->barrier);
    }
    to->wants_writer |= value_of(word, "writer=") != NULL;
    if (value_of(word, "kernel="))
        to->kernel = value;
    else if (value_of(word, "writer=") || (value == word && strchr(word, '[')))
        to->cell = value;
    else if (strcmp(word, "end") == 0)
        to->moment = AT_END;
    else if (strcmp(word, "done") == 0)
        to->moment = AT_DONE;
    else if (strcmp(word, "finding") == 0)
        to->moment = AT_FINDING;
    else
        return false;
    return true;
}

// With a kernel's name, launches are counted among that kernel's.
static char *find_launch(const Recording *recording, const Destination *to, size_t *launch) {
    uint64_t wanted = to->has_launch ? to->launch : 1, seen = 0;
    for (*launch = 0; *launch < arrlenu(recording->launches); ++*launch) {
        const RecordedLaunch *recorded = &recording->launches[*launch];
        if (!to->kernel && recorded->number + 1 == wanted) return NULL;
        const char *rest = to->kernel ? value_of(recorded->config.kernel->name, to->kernel) : NULL;
        if (rest && (!*rest || *rest == '<') && ++seen == wanted) return NULL;
    }
    if (!to->kernel) seen = arrlenu(recording->launches);
    if (seen == 0) return format_text("no kernel called %s was launched", to->kernel);
    return format_text("launches go from 1 to %" PRIu64, seen);
}

static char *find_position(Debugger *debugger, const Destination *to, Position *position) {
    Recording *recording = debugger->recording;
    size_t launch = position->launch;
    if (to->kernel || to->has_launch) {
        char *error = find_launch(recording, to, &launch);
        if (error) return error;
        *position = launch_start_position(recording, launch);
    }
    if (to->has_block) {
        if (!recorded_block(&recording->launches[launch], to->block))
            return format_text("block %" PRIu64 " did not run; blocks go from 0 to %" PRIu64,
                               to->block,
                               extent_volume(recording->launches[launch].config.grid) - 1);
        *position = block_start_position(recording, launch, to->block);
    }
    if (to->moment == AT_END) *position = block_end_position(recording, launch, position->block);
    if (to->moment == AT_DONE) *position = launch_end_position(recording, launch);
    if (to->moment == AT_BARRIER &&
        !barrier_position(recording, launch, position->block, to->barrier, position))
        return format_text("block %" PRIu64 " meets at %s", position->block,
                           amount(barriers_reached(recording, *position), "barrier").text);
    return NULL;
}

// "#2" is the host's third allocation, whatever the kernel calls it.
static bool find_array(const Scene *scene, const char *name, Array *array) {
    uint64_t id;
    if (name[0] != '#' || !parse_count(name + 1, &id)) return scene_find_array(scene, name, array);
    Object **objects = scene->machine->memory.objects;
    for (size_t i = 0; i < arrlenu(objects); i++) {
        if (objects[i]->declaration || objects[i]->number != id || objects[i]->is_freed) continue;
        *array = array_at(scene->machine, scene->launch, objects[i], 0);
        array->first_index = 0;
        return true;
    }
    return false;
}

// "out[16]", or "tile[2][3]".
static bool find_cell(const Scene *scene, const char *text, Array *array, uint64_t *index) {
    int name_length = (int)strcspn(text, "[");
    if (!find_array(scene, label_format("%.*s", name_length, text).text, array)) return false;
    const Type *element = array->element;
    int64_t first = array->first_index;
    uint64_t count = array->count;
    *index = 0;
    for (text += name_length; *text == '[' && element; first = 0) {
        char *end;
        uint64_t place = (uint64_t)strtoll(text + 1, &end, 10) - (uint64_t)first;
        if (end == text + 1 || *end != ']' || place >= count) return false;
        *index += place * type_cell_count(element);
        text = end + 1;
        count = element->count;
        element = element->kind == TYPE_ARRAY ? element->element : NULL;
    }
    return !*text && *index < array_cell_count(array);
}

// With nothing said about when, a writer is sought from the last launch that knows the cell.
static char *go_to_cell(Debugger *debugger, const Destination *to) {
    Recording *recording = debugger->recording;
    bool from_end = to->wants_writer && to->moment == AT_HERE && !to->has_block;
    bool any_launch = from_end && !to->kernel && !to->has_launch;
    size_t launch = any_launch ? arrlenu(recording->launches) - 1 : debugger->scene.position.launch;
    do {
        if (from_end) debugger_go(debugger, launch_end_position(recording, launch));
        Array array;
        uint64_t index;
        if (!find_cell(&debugger->scene, to->cell, &array, &index)) continue;
        debugger->topic = TOPIC_CELL;
        choose_cell(debugger, &array, index);
        if (to->wants_writer) go_to_writer(debugger, debugger->scene.position, &array, index);
        return NULL;
    } while (any_launch && launch-- > 0);
    return format_text("there is no cell %s here", to->cell);
}

static char *go_to_destination(Debugger *debugger, const Destination *to) {
    if (to->moment == AT_FINDING) {
        if (!debugger->recording->findings.list) return format_text("the run has no finding");
        go_to_finding(debugger, 0);
        return NULL;
    }
    Position position = debugger->scene.position;
    char *error = find_position(debugger, to, &position);
    if (error) return error;
    debugger_go(debugger, position);
    return to->cell ? go_to_cell(debugger, to) : NULL;
}

char *debugger_go_to(Debugger *debugger, const char *place) {
    Position before = debugger->scene.position;
    Destination to = {0};
    char *words = format_text("%s", place), *rest, *error = NULL;
    for (char *word = strtok_r(words, ", ", &rest); word && !error;
         word = strtok_r(NULL, ", ", &rest))
        if (!parse_word(word, &to))
            error = format_text("'%s' is none of kernel=NAME, launch=N, block=N, barrier=N, start, "
                                "end, done, finding, writer=CELL or a cell",
                                word);
    if (!error) error = go_to_destination(debugger, &to);
    if (error) debugger_go(debugger, before);
    free(words);
    return error;
}
