#include "tui/views/maps.h"

#include <math.h>

// A million cells are sampled, not all read.
enum { SAMPLES = 16, MAX_BINS = 256 };

typedef struct {
    const char *symbol;
    Style style;
} Shade;

// A thread that runs shows through any number that do not.
static Shade thread_shade(const Table *table, uint64_t first, uint64_t end) {
    for (uint64_t thread = first; thread < end; thread++)
        if (thread_is_at_fault(table, (unsigned)thread)) return (Shade){"!", STYLE_ERROR};
    StateLook look = thread_look(table, (unsigned)first);
    for (uint64_t thread = first + 1; thread < end && look.style != STYLE_GOOD; thread++) {
        StateLook other = thread_look(table, (unsigned)thread);
        if (other.style == STYLE_GOOD) look = other;
    }
    return (Shade){look.letter, look.style};
}

// NAN if none of the cells has a finite value.
static double average(const Table *table, const Array *array, uint64_t first, uint64_t end) {
    double sum = 0, count = 0;
    for (uint64_t i = first; i < end; i += (end - first + SAMPLES - 1) / SAMPLES) {
        Value value = scene_cell(table->scene, array, i);
        if (!value.defined || !isfinite(value_number(value))) continue;
        sum += value_number(value);
        count++;
    }
    return count > 0 ? sum / count : NAN;
}

static void shade_cells(const Table *table, const Section *section, uint64_t bins, Shade *shades) {
    static const char *const LEVELS[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double averages[MAX_BINS], lowest = INFINITY, highest = -INFINITY;
    for (uint64_t bin = 0; bin < bins; bin++) {
        averages[bin] = average(table, section->array, bin * section->length / bins,
                                (bin + 1) * section->length / bins);
        lowest = fmin(lowest, averages[bin]);
        highest = fmax(highest, averages[bin]);
    }
    for (uint64_t bin = 0; bin < bins; bin++) {
        double height = (averages[bin] - lowest) / (highest - lowest);
        size_t level = isfinite(height) ? (size_t)(height * 7.99) : 0;
        shades[bin] =
            isnan(averages[bin]) ? (Shade){"?", STYLE_FAINT} : (Shade){LEVELS[level], STYLE_PLAIN};
    }
}

void draw_map(Stepper *stepper, const Table *table, const TableRow *row, uint64_t first,
              uint64_t count, Area area) {
    const Section *section = &table->sections[row->section];
    uint64_t length = section->length,
             room = (uint64_t)SMALLER(LARGER(area.width - 4, 1), MAX_BINS);
    // A whole number of cells to a bin keeps warps and blocks the same size.
    uint64_t each = (length + room - 1) / room, bins = (length + each - 1) / each;
    Shade shades[MAX_BINS];
    if (section->array) shade_cells(table, section, bins, shades);
    int x = 1;
    for (uint64_t bin = 0; bin < bins; bin++) {
        uint64_t start = bin * length / bins, end = (bin + 1) * length / bins;
        Shade shade = section->array ? shades[bin] : thread_shade(table, start, end);
        uint64_t last = SMALLER(first + count, length) - 1;
        if (start <= first && first < end) x = area_put(area, x, 0, STYLE_ACCENT, "[");
        Hotspot spot = {
            .area = area_part(area, x, 0, 1, 1),
            .kind = SPOT_CURSOR,
            .cursor = {.kind = section->array ? CURSOR_CELL : CURSOR_THREAD, .index = start}};
        if (section->array) spot.cursor.array = *section->array;
        arrput(stepper->hotspots, spot);
        x = area_put(area, x, 0, shade.style, shade.symbol);
        if (first < length && start <= last && last < end)
            x = area_put(area, x, 0, STYLE_ACCENT, "]");
    }
}
