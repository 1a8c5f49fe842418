// Shuffles and votes: what each lane gave, where it looked, and what it got.
#include "tui/views/views.h"

enum { LISTED_EXCHANGES = 8 };

// The machine moves plain bits, so follow them back to a variable or to what computed them.
static const Type *exchanged_type(const Scene *scene, const SeenExchange *exchange) {
    static const Type INT = {TYPE_SIGNED, .size = 4}, FLOAT = {TYPE_FLOAT, .size = 4},
                      DOUBLE = {TYPE_FLOAT, .size = 8};
    const Kernel *kernel = scene->kernel;
    const Instruction *instruction = &kernel->code[exchange->pc];
    for (Row row = instruction->b; instruction; row = instruction ? instruction->a : 0) {
        uint32_t pc = (uint32_t)(instruction - kernel->code);
        const Variable *variable = variable_in_row(kernel, row, pc);
        if (variable && type_is_scalar(variable->type)) return variable->type;
        instruction = producer_of(kernel, row, pc);
        Opcode opcode = instruction ? instruction->opcode : OP_MOVE;
        if (opcode >= OP_ADD_F32 && opcode <= OP_ROOT_F32) return &FLOAT;
        if (opcode >= OP_ADD_F64 && opcode <= OP_ROOT_F64) return &DOUBLE;
        for (ptrdiff_t i = arrlen(scene->touches) - 1; opcode == OP_LOAD && i >= 0; i--)
            if (&kernel->code[scene->touches[i].pc] == instruction)
                return touch_value(scene, &scene->touches[i], false).type;
        if (opcode != OP_MOVE && opcode != OP_MOVE_64 && opcode != OP_WIDEN_U &&
            opcode != OP_WIDEN_S)
            break;
    }
    return &INT;
}

static Label bits_as(const Scene *scene, const Type *type, uint64_t bits) {
    return short_value(scene, value_load(type, (const uint8_t *)&bits, NULL));
}

static void fill_lane(const Scene *scene, const SeenExchange *exchange, const Type *type,
                      unsigned lane, Bands *bands) {
    bool takes_part = has_lane(exchange->lanes, lane);
    bands->texts[0][lane] = label_format("%u", lane);
    for (int row = 1; row < MAX_BAND_ROWS; row++) {
        bands->texts[row][lane] =
            label_format("%s", row == 1 && !has_lane(exchange->mask, lane) ? "out" : "·");
        bands->styles[row][lane] = takes_part ? STYLE_PLAIN : STYLE_FAINT;
    }
    if (!takes_part) return;
    bands->texts[1][lane] = bits_as(scene, type, exchange->values[lane]);
    if (exchange->kind > WARPSTEP_SHUFFLE_XOR) {
        bands->texts[2][lane] = label_format("0x%" PRIx64, exchange->results[lane]);
        return;
    }
    unsigned source = exchange->sources[lane];
    bands->texts[2][lane] = source == lane ? (Label){"own"} : label_format("←%u", source);
    bands->styles[2][lane] = source == lane ? STYLE_FAINT : STYLE_ACCENT;
    bands->texts[3][lane] = has_lane(exchange->undefined_results, lane)
                                ? (Label){"?"}
                                : bits_as(scene, type, exchange->results[lane]);
    bands->styles[3][lane] = STYLE_WRITTEN;
}

static void write_exchange(const Scene *scene, Page *page, const SeenExchange *exchange) {
    unsigned warp_size = scene->machine->options.warp_size;
    page_write(page, STYLE_ACCENT, "Line %d, warp %u: %s, mask 0x%0*" PRIx64 ", %s",
               scene_place(scene, exchange->pc).line, exchange->warp,
               collective_name(exchange->kind), (int)warp_size / 4, exchange->mask,
               amount(count_lanes(exchange->lanes), "lane").text);
    if (exchange->kind == WARPSTEP_SYNC_WARP) return;
    const Type *type = exchanged_type(scene, exchange);
    Bands *bands = allocate(1, sizeof *bands);
    bands->names[0] = "lane";
    bands->names[1] = exchange->kind == WARPSTEP_BALLOT ? "votes" : "gives";
    bands->columns = highest_lane(scene->block->warps[exchange->warp].present) + 1;
    uint64_t result = exchange->results[lowest_lane(exchange->lanes)];
    if (exchange->kind <= WARPSTEP_SHUFFLE_XOR) {
        bands->names[2] = "from";
        bands->names[3] = "gets";
    } else if (exchange->kind == WARPSTEP_MATCH_ANY) {
        bands->names[2] = "gets";
    } else if (exchange->undefined_results & exchange->lanes) {
        page_write(page, STYLE_WRITTEN, "Each gets ?, because some lane had no value to give.");
    } else if (exchange->kind >= WARPSTEP_REDUCE_ADD) {
        page_write(page, STYLE_WRITTEN, "Each gets %s.", bits_as(scene, type, result).text);
    } else {
        page_write(page, STYLE_WRITTEN, "Each gets 0x%0*" PRIx64 ", in which %s set.",
                   (int)warp_size / 4, result,
                   label_format(count_lanes(result) == 1 ? "%u bit is" : "%u bits are",
                                count_lanes(result))
                       .text);
    }
    for (unsigned lane = 0; lane < bands->columns; lane++)
        fill_lane(scene, exchange, type, lane, bands);
    if (exchange->kind != WARPSTEP_ACTIVE_MASK) page_write_bands(page, bands);
    free(bands);
}

// Of the chosen thread's warp, or else the first that ran the latest line, if that is the news.
static bool write_latest_matrices(const Debugger *debugger, Page *page) {
    const Scene *scene = &debugger->scene;
    if (!scene->matrices) return false;
    unsigned size = scene->machine->options.warp_size;
    const SeenMatrices *seen = scene->matrices;
    for (const SeenMatrices *each = seen; each < END_OF(scene->matrices); each++)
        if (each->move > seen->move && (debugger->by_thread || each->pc != seen->pc || !seen->move))
            seen = each;
    bool is_chosen = debugger->cursor.kind == CURSOR_THREAD;
    if (is_chosen) seen = &scene->matrices[debugger->cursor.index / size];
    if (!seen->move || (scene->exchanges && arrlast(scene->exchanges).move > seen->move))
        return false;
    write_fragments(scene, page, seen, is_chosen ? debugger->cursor.index % size : 0);
    return true;
}

int draw_lanes(Stepper *stepper, Area area) {
    const Scene *scene = &stepper->debugger->scene;
    Page page = page_open(stepper, area);
    if (write_latest_matrices(stepper->debugger, &page)) return page_rows(&page);
    if (!scene->exchanges) {
        page_write(&page, STYLE_PLAIN,
                   "No shuffle or vote has run lately. v goes to the next one.");
        return page_rows(&page);
    }
    // The chosen thread's warp; else the first that took part in the latest line.
    const SeenExchange *latest = &arrlast(scene->exchanges);
    while (!stepper->debugger->by_thread && latest > scene->exchanges &&
           latest[-1].pc == latest->pc && latest[-1].warp < latest->warp)
        latest--;
    unsigned warp =
        stepper->debugger->cursor.kind == CURSOR_THREAD
            ? (unsigned)stepper->debugger->cursor.index / scene->machine->options.warp_size
            : latest->warp;
    int listed = 0;
    for (ptrdiff_t i = arrlen(scene->exchanges) - 1; i >= 0 && listed < LISTED_EXCHANGES; i--) {
        if (scene->exchanges[i].warp != warp) continue;
        if (listed++ > 0) page_write(&page, STYLE_FAINT, "Before that:");
        write_exchange(scene, &page, &scene->exchanges[i]);
    }
    if (listed == 0)
        page_write(&page, STYLE_PLAIN,
                   "Warp %u, of the chosen thread, has not shuffled or voted lately.", warp);
    return page_rows(&page);
}
