// Walks the debugger through one block, line by line, and writes down what it says: a *frame* for
// each line, which holds only what has changed since the frame before.
#include "debugger/labels.h"
#include "debugger/narration.h"
#include "debugger/table.h"
#include "web/writer.h"

typedef struct {
    Debugger *debugger;
    Texts *texts;
    Dataflow flow;
    Sheets sheets;
    json_t *frames, *events;
    size_t events_written;
    uint64_t **ends;
} Clip;

ptrdiff_t source_number(const Debugger *debugger, const char *file) {
    for (ptrdiff_t i = 0; file && i < arrlen(debugger->sources); i++)
        if (strcmp(debugger->sources[i].path, file) == 0) return i;
    return -1;
}

// ---- Events

// One that was left without a sheet keeps its place in the list, since others count on it.
static void write_event(Clip *clip, const FlowEvent *event) {
    bool is_assignment = event->kind == EVENT_ASSIGNMENT;
    size_t count;
    const uint32_t *sources = event_sources(&clip->flow, event, &count);
    json_t *list = json_array();
    append_number(list, event->kind);
    append_number(list, event->thread);
    append_number(list, is_assignment ? clip->sheets.by_variable[event->holder]
                                      : (int64_t)(clip->sheets.first_array + event->holder));
    append_number(list, is_assignment ? event->thread : (int64_t)event->cell);
    append_number(list, value_text_number(clip->texts, &clip->debugger->scene, event->value));
    // Distances repeat from thread to thread, and so compress far better than indices.
    for (size_t i = 0; i < count; i++) append_number(list, event - clip->flow.events - sources[i]);
    json_array_append_new(clip->events, list);
}

// Returns, by array, whether it was written. The caller frees that.
static bool *write_events(Clip *clip) {
    bool *is_written = allocate(arrlenu(clip->flow.arrays) + 1, sizeof *is_written);
    for (; clip->events_written < arrlenu(clip->flow.events); clip->events_written++) {
        const FlowEvent *event = &clip->flow.events[clip->events_written];
        if (event->move > clip->debugger->scene.position.moves) break;
        if (event->kind == EVENT_WRITE) is_written[event->holder] = true;
        write_event(clip, event);
    }
    return is_written;
}

// ---- Changes

static uint32_t thread_text(Clip *clip, const Table *table, const Sheet *sheet, unsigned thread) {
    const Scene *scene = table->scene;
    if (sheet->kind == SHEET_STATE)
        return text_number(clip->texts, thread_look(table, thread).word);
    if (sheet->kind == SHEET_NEXT_LINE) {
        if (thread_state(scene->block, thread) == THREAD_EXITED) return NO_TEXT;
        int line = scene_place(scene, thread_pc(scene->block, thread)).line;
        return text_number(clip->texts, label_format("%d", line).text);
    }
    if (!variable_is_shown(scene, thread, sheet->variable)) return NO_TEXT;
    return value_text_number(clip->texts, scene,
                             variable_cell(scene->block, thread, sheet->variable, sheet->part));
}

// Appends [sheet, position, text, position, text, ...], with each position counted from the last.
static void write_changes(Clip *clip, const Table *table, size_t index, json_t *changes) {
    Sheet *sheet = &clip->sheets.list[index];
    json_t *list = NULL;
    for (ptrdiff_t i = 0, last = 0; i < arrlen(sheet->cells); i++) {
        uint32_t text =
            sheet->kind == SHEET_ARRAY
                ? value_text_number(clip->texts, table->scene,
                                    scene_cell(table->scene, &sheet->array, sheet->cells[i]))
                : thread_text(clip, table, sheet, (unsigned)i);
        if (text == sheet->texts[i]) continue;
        sheet->texts[i] = text;
        if (!list) list = json_pack("[I]", (json_int_t)index);
        append_number(list, i - last);
        append_number(list, text);
        last = i;
    }
    if (list) json_array_append_new(changes, list);
}

// Appends [sheet, position, text, whether it differs, ...].
static void write_hardware(Clip *clip, size_t index, json_t *rows) {
    const Sheet *sheet = &clip->sheets.list[index];
    const struct trace_row *row = hardware_row(clip->debugger, &sheet->array);
    if (!row) return;
    json_t *list = json_pack("[I]", (json_int_t)index);
    for (ptrdiff_t i = 0;
         i < arrlen(sheet->cells) && sheet->cells[i] < array_cell_count(&sheet->array); i++) {
        bool differs;
        Value value = hardware_cell(clip->debugger, row, &sheet->array, sheet->cells[i], &differs);
        append_number(list, i);
        append_number(list, value_text_number(clip->texts, &clip->debugger->scene, value));
        append_number(list, differs);
    }
    json_array_append_new(rows, list);
}

// ---- Frames

static json_t *take_text(char *text) {
    json_t *string = page_text(text);
    arrfree(text);
    return string;
}

// The threads that ran the line, and each one's sentence.
static void write_threads(const Clip *clip, const Activity *activities, json_t *frame) {
    json_t *threads = json_array(), *sentences = json_array();
    for (unsigned thread = 0; thread < clip->debugger->scene.block->thread_count; thread++) {
        if (!activities[thread].ran) continue;
        char *text = NULL;
        tell_of_thread(clip->debugger, thread, activities, &text);
        append_number(threads, thread);
        json_array_append_new(sentences, take_text(text));
    }
    json_object_set_new(frame, "threads", threads);
    json_object_set_new(frame, "sentences", sentences);
}

static bool step_has_atomic(const Scene *scene) {
    for (ptrdiff_t i = arrlen(scene->touches) - 1;
         i >= 0 && scene->touches[i].move > scene->line_start; i--)
        if (touch_is_atomic(&scene->touches[i])) return true;
    return false;
}

static json_t *describe_moment(const Debugger *debugger, bool follows_gap) {
    const Scene *scene = &debugger->scene;
    Place place = current_place(debugger);
    char *sentence = NULL;
    if (follows_gap) append_text(&sentence, "This page leaves out the lines before this one. ");
    tell_of_moment(debugger, &sentence);
    const char *kind = scene->position.at_start ? "start"
                       : scene->at_barrier      ? "barrier"
                       : scene->at_end          ? "end"
                                                : "line";
    bool exchanges =
        arrlen(scene->exchanges) > 0 && arrlast(scene->exchanges).move > scene->line_start;
    return json_pack(
        "{ss sI si sI ss so so sb sb sb}", "kind", kind, "file",
        (json_int_t)source_number(debugger, place.file), "line", place.line, "barriers",
        (json_int_t)scene->barriers_reached, "iteration", iteration_label(scene).text, "round",
        page_text(scene_loop_variables(scene).text), "sentence", take_text(sentence), "followsGap",
        follows_gap, "exchanges", exchanges, "isAtomic", step_has_atomic(scene));
}

// Memory is looked at again only if this line wrote it, or if anyone else may have run.
static void write_frame(Clip *clip, bool follows_gap) {
    Debugger *debugger = clip->debugger;
    const Scene *scene = &debugger->scene;
    if (!scene->block) return;
    bool is_alone = *clip->ends && !follows_gap && arrlast(*clip->ends) == scene->line_start &&
                    !scene->kernel->polls;
    Table table = {.debugger = debugger, .scene = scene, .activities = step_activities(debugger)};
    json_t *frame = describe_moment(debugger, follows_gap), *changes = json_array(),
           *hardware = json_array();
    bool *is_written = write_events(clip);
    for (size_t i = 0, first = clip->sheets.first_array; i < arrlenu(clip->sheets.list); i++) {
        if (i < first || !is_alone || is_written[i - first] || scene->at_barrier || scene->at_end)
            write_changes(clip, &table, i, changes);
        if (i >= first) write_hardware(clip, i, hardware);
    }
    if (follows_gap) memset(table.activities, 0, MAX_BLOCK_THREADS * sizeof *table.activities);
    write_threads(clip, table.activities, frame);
    json_object_set_new(frame, "changes", changes);
    json_object_set_new(frame, "hardware", hardware);
    json_object_set_new(frame, "events", json_integer((json_int_t)clip->events_written));
    json_array_append_new(clip->frames, frame);
    arrput(*clip->ends, scene->position.moves);
    free(is_written);
    table_free(&table);
}

static void write_stretch(Clip *clip, const Stretch *stretch, bool follows_gap) {
    Position at = {.launch = clip->flow.launch, .block = clip->flow.block, .moves = stretch->start};
    if (follows_gap) debugger_go(clip->debugger, at);
    write_frame(clip, follows_gap);
    for (ptrdiff_t i = 0; i < arrlen(stretch->ends); i++) {
        at.moves = stretch->ends[i];
        debugger_advance(clip->debugger, at);
        write_frame(clip, false);
    }
}

static json_t *describe_block(const Debugger *debugger) {
    const Scene *scene = &debugger->scene;
    const LaunchConfig *config = &scene->recorded->config;
    size_t ordinal = 0;
    for (size_t i = 0; i <= scene->position.launch; i++)
        ordinal += debugger->recording->launches[i].config.kernel == config->kernel;
    return json_pack(
        "{sI sI so so sI ss s[iii] s[iii] sI}", "launch", (json_int_t)scene->recorded->number + 1,
        "launchOfKernel", (json_int_t)ordinal, "kernel", page_text(config->kernel->name), "heading",
        page_text(launch_label(config).text), "block", (json_int_t)scene->position.block,
        "blockName", position_label(config->grid, scene->position.block).text, "grid",
        config->grid.x, config->grid.y, config->grid.z, "size", config->block.x, config->block.y,
        config->block.z, "barriers", (json_int_t)arrlen(scene->barriers));
}

json_t *write_clip(Debugger *debugger, Texts *texts, const SelectedBlock *block, uint64_t *budget,
                   uint64_t **ends) {
    Position start = block_start_position(debugger->recording, block->launch, block->block);
    debugger_go(debugger, start);
    Clip clip = {debugger,
                 texts,
                 dataflow_start(&debugger->scene),
                 .frames = json_array(),
                 .events = json_array(),
                 .ends = ends};
    json_t *description = describe_block(debugger), *sheets = json_array();
    Stretch *stretches = select_lines(debugger->recording, block, budget);
    for (const Stretch *each = stretches; each < END_OF(stretches); each++)
        if (each->ends) dataflow_follow(&clip.flow, each->start, arrlast(each->ends));

    debugger_go(debugger, start);
    clip.sheets = sheets_make(debugger, &clip.flow, sheets);
    for (ptrdiff_t i = 0; i < arrlen(stretches); i++) write_stretch(&clip, &stretches[i], i > 0);
    json_object_set_new(description, "sheets", sheets);
    json_object_set_new(description, "events", clip.events);
    json_object_set_new(description, "frames", clip.frames);
    stretches_free(stretches);
    sheets_free(&clip.sheets);
    dataflow_free(&clip.flow);
    return description;
}
