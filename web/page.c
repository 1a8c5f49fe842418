// The page's data as a whole: its clips, and all that belongs to the run.
#include "web/page.h"

#include "debugger/activity.h"
#include "debugger/keys.h"
#include "sim/files.h"
#include "web/writer.h"

enum { FORMAT_VERSION = 1, MAX_OUTPUT_BYTES = 1 << 16, MAX_SHOWN_FINDINGS = 8 };

// A place that was asked for, with what it chooses.
typedef struct {
    Position position;
    unsigned thread; // or ANY_THREAD
    bool by_thread;
    Label cell;
} Visit;

typedef struct {
    Debugger *debugger;
    Visit *visits; // stb_ds arrays
    SelectedBlock *blocks;
    uint64_t **ends; // by block: the count of moves at each frame
    json_t *clips;
} Run;

// ---- Moments

// The frame that holds the position's move; null if the page has none.
static json_t *describe_position(const Run *run, Position position) {
    for (ptrdiff_t clip = 0; clip < arrlen(run->blocks); clip++) {
        if (run->blocks[clip].launch != position.launch ||
            run->blocks[clip].block != position.block)
            continue;
        for (ptrdiff_t frame = 0; frame < arrlen(run->ends[clip]); frame++)
            if (run->ends[clip][frame] >= position.moves)
                return json_pack("{sI sI}", "clip", (json_int_t)clip, "frame", (json_int_t)frame);
    }
    return json_null();
}

static char *visit_places(Run *run, const char *const *places, size_t count) {
    Debugger *debugger = run->debugger;
    for (size_t i = 0; i < count; i++) {
        debugger_act(debugger, ACTION_NOTHING, FORWARDS);
        debugger_go(debugger, launch_start_position(debugger->recording, 0));
        char *error = debugger_go_to(debugger, places[i]);
        if (error) return error;
        const Cursor *cursor = &debugger->cursor;
        Visit visit = {debugger->scene.position, ANY_THREAD, debugger->by_thread, {""}};
        if (debugger->by_thread || debugger->hold >= THREAD_IS_HELD)
            visit.thread = chosen_thread(debugger);
        if (cursor->kind == CURSOR_CELL)
            visit.cell = array_cell_name(&cursor->array, cursor->index);
        arrput(run->visits, visit);
    }
    debugger_act(debugger, ACTION_NOTHING, FORWARDS);
    return NULL;
}

static json_t *describe_places(const Run *run, const char *const *places) {
    json_t *list = json_array();
    for (ptrdiff_t i = 0; i < arrlen(run->visits); i++) {
        const Visit *visit = &run->visits[i];
        json_array_append_new(
            list, json_pack("{so so si sb so}", "text", page_text(places[i]), "at",
                            describe_position(run, visit->position), "thread",
                            visit->thread == ANY_THREAD ? -1 : (int)visit->thread, "byThread",
                            visit->by_thread, "cell", page_text(visit->cell.text)));
    }
    return list;
}

// ---- Findings

static json_t *describe_locations(Debugger *debugger, const Finding *finding) {
    json_t *list = json_array();
    for (const Location *each = finding->locations; each < END_OF(finding->locations); each++) {
        const char *text = source_text_at(sources_get(&debugger->sources, each->file), each->line);
        Label name = place_label((Place){.file = each->file, .line = each->line});
        json_array_append_new(list, json_pack("{sI si so so so}", "file",
                                              (json_int_t)source_number(debugger, each->file),
                                              "line", each->line, "name", page_text(name.text),
                                              "text", page_text(text + strspn(text, " \t")),
                                              "label", page_text(each->label)));
    }
    return list;
}

// Its frame, and the threads and the cell that are at fault there.
static void describe_scene_of(Run *run, const Finding *finding, Position position,
                              json_t *description) {
    json_t *at = describe_position(run, position), *threads = json_array();
    json_object_set_new(description, "at", at);
    json_object_set_new(description, "threads", threads);
    if (json_is_null(at)) return;
    for (unsigned i = 0; i < finding->thread_count; i++)
        if (finding->threads[i].block == position.block)
            append_number(threads, finding->threads[i].thread);
    debugger_go(run->debugger, position);
    const Scene *scene = &run->debugger->scene;
    Touch touch = {.object = finding->object, .offset = (uint32_t)finding->offset};
    bool has_cell = finding->has_cell && finding->offset >= 0 &&
                    finding->object < arrlenu(scene->machine->memory.objects);
    const Array *array = has_cell ? touched_array(scene, &touch) : NULL;
    if (array)
        json_object_set_new(
            description, "cell",
            page_text(array_cell_name(array, array_cell_at(array, touch.offset)).text));
}

static json_t *describe_findings(Run *run) {
    Recording *recording = run->debugger->recording;
    json_t *list = json_array();
    for (const Finding *each = recording->findings.list; each < END_OF(recording->findings.list);
         each++) {
        char *headline = NULL;
        append_finding_headline(&headline, each);
        json_t *description =
            json_pack("{so ss so so so sn s[] ss}", "headline", page_text(headline), "severity",
                      SEVERITY_NAMES[each->severity], "locations",
                      describe_locations(run->debugger, each), "note", page_text(each->note),
                      "help", page_text(each->help), "at", "threads", "cell", "");
        arrfree(headline);
        Position position;
        if (json_array_size(list) < MAX_SHOWN_FINDINGS &&
            finding_position(recording, each, &position))
            describe_scene_of(run, each, position, description);
        json_array_append_new(list, description);
    }
    return list;
}

// ---- The run

// Only names are given, since a page gets published and a path says who made it.
static json_t *describe_files(const Debugger *debugger) {
    json_t *files = json_array();
    for (const Source *each = debugger->sources; each < END_OF(debugger->sources); each++) {
        json_t *lines = json_array();
        for (ptrdiff_t i = 0; i < arrlen(each->lines); i++)
            json_array_append_new(lines, page_text(each->lines[i]));
        json_array_append_new(
            files, json_pack("{so so}", "name", page_text(path_name(each->path)), "lines", lines));
    }
    return files;
}

static json_t *describe_keys(void) {
    json_t *keys = json_array();
    for (const Key *key = KEY_TABLE; is_key_row(key); key++)
        if (key->keys)
            json_array_append_new(
                keys, json_pack("{ss si si ss ss}", "action", key->name, "forwards", key->forwards,
                                "backwards", key->backwards, "keys", key->keys, "help", key->help));
    return keys;
}

static json_t *describe_output(const Recording *recording) {
    const SessionOutcome *outcome = recording->outcome;
    char *text = NULL, *ending = describe_ending(recording->original, outcome);
    append_text(&text, "%.*s", MAX_OUTPUT_BYTES, outcome->output ? outcome->output : "");
    uint64_t dropped = outcome->output_dropped + outcome->output_size - arrlenu(text);
    if (dropped) append_text(&text, "\n(and %" PRIu64 " more bytes)", dropped);
    if (ending) append_text(&text, "\n(%s)", ending);
    json_t *output = page_text(text);
    arrfree(text);
    free(ending);
    return output;
}

static json_t *describe_run(Run *run, const char *const *places, const Texts *texts) {
    const Debugger *debugger = run->debugger;
    const Recording *recording = debugger->recording;
    const MachineOptions *machine = &debugger->options.record.machine;
    uint64_t blocks = 0;
    for (ptrdiff_t i = 0; i < arrlen(recording->launches); i++)
        blocks += extent_volume(recording->launches[i].config.grid);
    json_t *files = describe_files(debugger); // before findings add the host's files
    return json_pack("{si so so so so so sO sO ss si sI sI ss}", "version", FORMAT_VERSION, "files",
                     files, "keys", describe_keys(), "output", describe_output(recording), "places",
                     describe_places(run, places), "findings", describe_findings(run), "clips",
                     run->clips, "texts", texts->list, "schedule",
                     SCHEDULE_NAMES[machine->schedule], "warpSize", machine->warp_size, "launches",
                     (json_int_t)recording->outcome->launches, "blocks", (json_int_t)blocks,
                     "traceName", debugger->hardware.from_hardware ? "GPU" : "trace");
}

static void choose_blocks(Run *run) {
    Recording *recording = run->debugger->recording;
    Position *positions = NULL, position;
    for (ptrdiff_t i = 0; i < arrlen(run->visits); i++) arrput(positions, run->visits[i].position);
    for (ptrdiff_t i = 0; i < SMALLER(arrlen(recording->findings.list), MAX_SHOWN_FINDINGS); i++)
        if (finding_position(recording, &recording->findings.list[i], &position))
            arrput(positions, position);
    run->blocks = select_blocks(recording, positions);
    arrfree(positions);
}

// Each block may have an equal share of what is left. False if it was interrupted.
static bool write_clips(Run *run, Texts *texts) {
    const Progress *progress = &run->debugger->options.record.progress;
    uint64_t left = PAGE_BUDGET;
    for (size_t i = 0, count = arrlenu(run->blocks); i < count; i++) {
        if (progress->report)
            progress->report(progress->context, "Writing the page", (double)i / (double)count);
        if (progress->interrupt && *progress->interrupt) return false;
        uint64_t budget = left / (count - i), *ends = NULL;
        left -= budget;
        json_array_append_new(run->clips,
                              write_clip(run->debugger, texts, &run->blocks[i], &budget, &ends));
        arrput(run->ends, ends);
        left += budget;
    }
    return true;
}

char *replay_page(Debugger *debugger, const char *const *places, size_t count, char **error) {
    Run run = {.debugger = debugger, .clips = json_array()};
    Texts texts = texts_start();
    char *html = NULL;
    *error = visit_places(&run, places, count);
    if (!*error) {
        choose_blocks(&run);
        if (!write_clips(&run, &texts)) *error = format_text("stopped before the page was written");
    }
    if (!*error) {
        json_t *data = describe_run(&run, places, &texts);
        html = wrap_in_html(data);
        if (!html)
            *error = format_text("warpstep's own files for the page are missing; install it again");
        json_decref(data);
    }
    for (ptrdiff_t i = 0; i < arrlen(run.ends); i++) arrfree(run.ends[i]);
    arrfree(run.ends);
    arrfree(run.visits);
    selection_free(run.blocks);
    json_decref(run.clips);
    texts_free(&texts);
    return html;
}
