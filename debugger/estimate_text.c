#include "debugger/estimate_text.h"

#include "sim/estimate/card.h"

#include <inttypes.h>
#include <math.h>

char *estimate_headline(const KernelEstimate *estimate) {
    bool is_long = estimate->microseconds >= 1e4;
    char *launches =
        estimate->launches > 1 ? format_text(" in %" PRIu64 " launches", estimate->launches) : NULL;
    char *text = format_text("%.1f %s%s on an " CARD_NAME ", limited by %s",
                             estimate->microseconds / (is_long ? 1e3 : 1), is_long ? "ms" : "us",
                             launches ? launches : "", LIMIT_NAMES[estimate->launch.limit]);
    free(launches);
    return text;
}

char *estimate_busy_units(const LaunchEstimate *launch) {
    enum { LISTED = 4 };
    char *list = NULL;
    bool is_listed[UNIT_COUNT] = {0};
    for (int count = 0; count < LISTED; count++) {
        int next = -1;
        for (int unit = 0; unit < UNIT_COUNT; unit++)
            if (!is_listed[unit] && (next < 0 || launch->busy[unit] > launch->busy[next]))
                next = unit;
        if (launch->busy[next] < 0.005) break;
        is_listed[next] = true;
        append_text(&list, "%s%s %.0f%%", count ? ", " : "", UNIT_KEYS[next],
                    100 * launch->busy[next]);
    }
    char *text = format_text("%s", list ? list : "every unit under 1%");
    arrfree(list);
    return text;
}

char *estimate_occupancy(const LaunchEstimate *launch) {
    static const char *const REASONS[] = {[FULL_OF_THREADS] = "no more threads fit",
                                          [FULL_OF_BLOCKS] = "no more blocks fit",
                                          [FULL_OF_SHARED] = "shared memory is full",
                                          [FULL_OF_REGISTERS] = "the registers are full",
                                          [FULL_OF_GRID] = "the grid has no more"};
    Occupancy occupancy = launch->occupancy;
    return format_text("%.0f%%: %u block%s of %u threads on a multiprocessor; %s",
                       100.0 * occupancy.threads / THREADS_PER_MULTIPROCESSOR, occupancy.blocks,
                       occupancy.blocks == 1 ? "" : "s", occupancy.threads / occupancy.blocks,
                       REASONS[occupancy.limit]);
}

char *estimate_rates(const LaunchEstimate *launch) {
    Roofline place = roofline_of(launch);
    char *text = NULL;
    if (place.flops > 0) append_text(&text, "%.0f GFLOP/s, ", place.gigaflops);
    if (place.flops > 0 && isfinite(place.flops_per_byte))
        append_text(&text, "%.3g flops a byte, ", place.flops_per_byte);
    char *rates = format_text("%s%.0f GB/s of L2, %.0f GB/s of DRAM", text ? text : "",
                              place.l2_gigabytes, place.dram_gigabytes);
    arrfree(text);
    return rates;
}

// Both axes are logarithmic. A row is a factor of two, and so are this many columns.
enum { ROWS = 10, COLUMNS_PER_DOUBLING = 4, COLUMNS = 14 * COLUMNS_PER_DOUBLING + 1 };
static const double LEFT_EDGE = 1.0 / 16;

static int clamp(double value, int end) { return (int)fmin(fmax(round(value), 0), end - 1); }

typedef char Plot[ROWS][COLUMNS + ROOFLINE_LETTERS];

// `ridge` is the flops a byte at which the memory is just fast enough for the arithmetic.
static void draw_roof(Plot plot, double ridge, char mark) {
    for (int column = 0; column < COLUMNS; column++) {
        double row = log2(ridge / LEFT_EDGE) - (double)column / COLUMNS_PER_DOUBLING;
        if (row < ROWS - 0.5) plot[clamp(row, ROWS)][column] = mark;
    }
}

static void draw_axis(char **text) {
    append_text(text, "%8s+", "");
    for (int column = 0; column < COLUMNS; column++) append_text(text, "-");
    append_text(text, "\n%9s1/16    1/4     ", "");
    for (int column = 4 * COLUMNS_PER_DOUBLING; column < COLUMNS - 1;
         column += 2 * COLUMNS_PER_DOUBLING)
        append_text(text, "%-8g", LEFT_EDGE * exp2((double)column / COLUMNS_PER_DOUBLING));
    append_text(text, "more\n");
}

char *draw_roofline(const KernelEstimate *estimates, size_t count) {
    count = SMALLER(count, ROOFLINE_LETTERS);
    double peak = 0;
    for (size_t i = 0; i < count; i++) {
        Roofline place = roofline_of(&estimates[i].launch);
        if (place.flops > 0) peak = fmax(peak, place.peak_gigaflops);
    }
    if (!peak) return NULL;
    Plot plot;
    memset(plot, ' ', sizeof plot);
    draw_roof(plot, peak / peak_l2_gigabytes(), ':');
    draw_roof(plot, peak / peak_dram_gigabytes(), '.');
    for (size_t i = 0; i < count; i++) {
        Roofline place = roofline_of(&estimates[i].launch);
        if (place.flops <= 0) continue;
        char *cell =
            &plot[clamp(log2(peak / place.gigaflops), ROWS)]
                 [clamp(log2(place.flops_per_byte / LEFT_EDGE) * COLUMNS_PER_DOUBLING, COLUMNS)];
        // Kernels that fall on one spot stand side by side.
        while (*cell >= 'a') cell++;
        *cell = (char)('a' + i);
    }
    char *text = NULL;
    append_text(&text,
                "roofline: GFLOP/s against flops a byte, under the roofs of L2 (:) and DRAM (.)\n");
    for (int row = 0; row < ROWS; row++) {
        int length = sizeof plot[row];
        while (length && plot[row][length - 1] == ' ') length--;
        if (row == ROWS - 1)
            append_text(&text, "%7s |%.*s\n", "less", length, plot[row]);
        else
            append_text(&text, "%7.0f |%.*s\n", peak / exp2(row), length, plot[row]);
    }
    draw_axis(&text);
    return text;
}
