// What the latest use of memory costs: the banks of shared memory, and the sectors of global.
// Under that, the kernel's estimated time.
#include "tui/views/views.h"

#include "debugger/estimate_text.h"
#include "sim/check/costs.h"

enum { LISTED_REQUESTS = 6 };

// One memory instruction of one warp.
typedef struct {
    const Touch *first;
    LaneMask lanes;
    uint32_t offsets[MAX_LANES];
    unsigned size, conflicts;
    bool takes_turns; // even lanes at one word do
} ShownAccess;

static ShownAccess gather(const Scene *scene, const Touch **next, const Touch *end) {
    ShownAccess request = {.first = *next, .size = (*next)->size};
    const Object *object = scene->machine->memory.objects[request.first->object];
    const Instruction *instruction = &scene->kernel->code[request.first->pc];
    if (instruction->opcode == OP_LOAD || instruction->opcode == OP_STORE)
        request.size = LARGER(request.size, instruction->alignment);
    bool is_shared = object->space == SPACE_SHARED;
    for (; *next < end && (*next)->pc == request.first->pc; ++*next) {
        // All shared arrays lie in the same banks, so one request can reach several.
        const Object *used = scene->machine->memory.objects[(*next)->object];
        unsigned lane = (*next)->thread % scene->machine->options.warp_size;
        if (has_lane(request.lanes, lane) ||
            (used != object && !(is_shared && used->space == SPACE_SHARED)))
            break;
        request.lanes |= LANE_BIT(lane);
        request.offsets[lane] =
            (*next)->offset + (is_shared ? shared_start(scene->kernel, used) : 0);
    }
    BankUse use = bank_use(scene->kernel, instruction,
                           touch_writes(request.first) ? ACCESS_WRITE : ACCESS_READ);
    request.takes_turns = use == BANKS_UPDATED;
    if (is_shared)
        request.conflicts =
            count_bank_passes(request.offsets, request.lanes, request.size, use).conflicts;
    return request;
}

static void write_verdict(const Scene *scene, Page *page, const ShownAccess *request,
                          bool is_shared) {
    const Touch *first = request->first;
    const Array *array = touched_array(scene, first);
    Label what = label_format("Line %d, warp %u %s %s", scene_place(scene, first->pc).line,
                              first->thread / scene->machine->options.warp_size,
                              touch_writes(first) ? "writes" : "reads",
                              array ? array->name.text : "a constant");
    if (is_shared) {
        unsigned conflicts = request->conflicts;
        if (conflicts == 0)
            page_write(page, STYLE_GOOD, "%s: no bank conflict", what.text);
        else
            page_write(page, STYLE_WARNING, "%s: %s, so as many more passes", what.text,
                       amount(conflicts, "bank conflict").text);
        return;
    }
    unsigned sectors = count_sectors(request->offsets, request->lanes, request->size);
    unsigned bytes = count_lanes(request->lanes) * request->size;
    bool is_coalesced = sectors <= (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES + 1;
    page_write(page, is_coalesced ? STYLE_GOOD : STYLE_WARNING, "%s: %u bytes in %s of %d, %s",
               what.text, bytes, amount(sectors, "sector").text, SECTOR_BYTES,
               is_coalesced ? "coalesced" : "not coalesced");
}

static void write_request(const Scene *scene, Page *page, const ShownAccess *request) {
    bool is_shared = scene->machine->memory.objects[request->first->object]->space == SPACE_SHARED;
    write_verdict(scene, page, request, is_shared);
    Bands *bands = allocate(1, sizeof *bands);
    bands->names[0] = "lane";
    bands->names[1] = is_shared ? "bank" : "sector";
    FOR_EACH_LANE (lane, request->lanes) {
        uint32_t offset = request->offsets[lane];
        bool clashes = false;
        FOR_EACH_LANE (other, request->conflicts ? request->lanes : 0)
            clashes |= bank_of(request->offsets[other]) == bank_of(offset) &&
                       (request->takes_turns
                            ? other != lane
                            : request->offsets[other] / BANK_BYTES != offset / BANK_BYTES);
        bands->texts[0][bands->columns] = label_format("%u", (unsigned)lane);
        bands->texts[1][bands->columns] = label_format(
            "%s%u", clashes ? "!" : "", is_shared ? bank_of(offset) : offset / SECTOR_BYTES);
        bands->styles[1][bands->columns++] = clashes ? STYLE_WARNING : STYLE_PLAIN;
    }
    page_write_bands(page, bands);
    free(bands);
}

// The latest move that used memory; of a whole line, that of its first warp.
static const Touch *find_move(const Stepper *stepper) {
    const Scene *scene = &stepper->debugger->scene;
    const Touch *first = &arrlast(scene->touches);
    uint64_t after = stepper->debugger->by_thread ? first->move - 1
                                                  : SMALLER(scene->line_start, first->move - 1);
    while (first > scene->touches && first[-1].move > after) first--;
    return first;
}

static void write_requests(const Stepper *stepper, Page *page) {
    const Scene *scene = &stepper->debugger->scene;
    if (arrlen(scene->touches) == 0) {
        page_write(page, STYLE_PLAIN,
                   "No memory has been used lately. After a load or a store, this view shows its "
                   "banks or sectors.");
        return;
    }
    if (scene->machine->options.schedule >= SCHEDULE_THREAD)
        page_write(page, STYLE_FAINT,
                   "This schedule splits warps. For a GPU's costs, o goes on to lockstep.");
    const Touch *next = find_move(stepper), *end = next;
    while (end <= &arrlast(scene->touches) && end->move == next->move) end++;
    for (int listed = 0; next < end && listed < LISTED_REQUESTS;) {
        ShownAccess request = gather(scene, &next, end);
        if (scene->kernel->code[request.first->pc].flags & CONTINUES_REQUEST) continue;
        write_request(scene, page, &request);
        listed++;
    }
}

// Frees the text.
static void write_item(Page *page, const char *name, char *text) {
    page_write(page, STYLE_PLAIN, "%s: %s", name, text);
    free(text);
}

static void write_estimate(Page *page, const KernelEstimate *estimate) {
    page_write(page, STYLE_PLAIN, "%s", "");
    write_item(page, "Estimate", estimate_headline(estimate));
    write_item(page, "Busy", estimate_busy_units(&estimate->launch));
    write_item(page, "Occupancy", estimate_occupancy(&estimate->launch));
    for (const Blame *each = estimate->blamed; each < estimate->blamed + estimate->blamed_count;
         each++)
        page_write(page, STYLE_WARNING, "Blame: %.0f%% at line %d", 100 * each->share,
                   each->place.line);
    write_item(page, "Advice", advise(&estimate->launch));
    write_item(page, "Rates", estimate_rates(&estimate->launch));
    char *roofline = draw_roofline(estimate, 1), *rest = NULL;
    for (char *row = roofline ? strtok_r(roofline, "\n", &rest) : NULL; row;
         row = strtok_r(NULL, "\n", &rest)) {
        area_put(page_row(page), 0, 0, STYLE_PLAIN, row);
        page->y++;
    }
    arrfree(roofline);
}

int draw_costs(Stepper *stepper, Area area) {
    Page page = page_open(stepper, area);
    write_requests(stepper, &page);
    KernelEstimate *estimates =
        estimates_by_kernel(stepper->debugger->recording->outcome->estimator);
    for (ptrdiff_t i = 0; i < arrlen(estimates); i++)
        if (estimates[i].kernel == stepper->debugger->scene.kernel)
            write_estimate(&page, &estimates[i]);
    arrfree(estimates);
    return page_rows(&page);
}
