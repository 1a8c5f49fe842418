#include "cli/estimates.h"

#include "cli/command.h"
#include "cli/excerpt.h"
#include "cli/findings.h"
#include "debugger/estimate_text.h"
#include "sim/estimate/card.h"
#include "tui/canvas.h"

#include <math.h>

enum { SOURCE_COLUMNS = 60, NAME_COLUMNS = 400 };

// Frees the text.
static void print_item(FILE *stream, const char *name, char *text) {
    (void)fprintf(stream, "  %-10s %s\n", name, text);
    free(text);
}

static char *describe_blame(Blame blame) {
    char *text = read_file(blame.place.file, NULL), *line = source_line(text, blame.place.line);
    char *source = shown_text(line ? line + strspn(line, " \t") : "", SOURCE_COLUMNS);
    char *file = shown_text(blame.place.file, NAME_COLUMNS);
    char *result =
        format_text("%3.0f%% %s:%d  %s", 100 * blame.share, file, blame.place.line, source);
    free(file);
    free(source);
    free(line);
    free(text);
    return result;
}

static void print_estimate(FILE *stream, const KernelEstimate *estimate, size_t index) {
    char *name = shown_text(estimate->kernel->name, NAME_COLUMNS);
    char *headline = estimate_headline(estimate), *rates = estimate_rates(&estimate->launch);
    (void)fprintf(stream, "estimate for %s: %s\n", name, headline);
    print_item(stream, "busy", estimate_busy_units(&estimate->launch));
    print_item(stream, "occupancy", estimate_occupancy(&estimate->launch));
    bool is_drawn = index < ROOFLINE_LETTERS && roofline_of(&estimate->launch).flops > 0;
    print_item(stream, "roofline",
               is_drawn ? format_text("(%c) %s", (int)('a' + index), rates)
                        : format_text("%s", rates));
    for (unsigned i = 0; i < estimate->blamed_count; i++)
        print_item(stream, i ? "" : "blame", describe_blame(estimate->blamed[i]));
    print_item(stream, "advice", advise(&estimate->launch));
    (void)fputc('\n', stream);
    free(rates);
    free(headline);
    free(name);
}

void print_estimates(FILE *stream, const SessionOutcome *outcome) {
    canvas_set_locale();
    KernelEstimate *estimates = estimates_by_kernel(outcome->estimator);
    for (size_t i = 0; i < arrlenu(estimates); i++) print_estimate(stream, &estimates[i], i);
    char *roofline = draw_roofline(estimates, arrlenu(estimates));
    if (roofline) (void)fprintf(stream, "%s\n", roofline);
    arrfree(roofline);
    arrfree(estimates);
}

void print_timing_notes(const SessionOutcome *outcome, bool showed_estimates) {
    if (outcome->gave_estimate)
        complain("times between events are estimates for an " CARD_NAME
                 ", and leave host code out%s",
                 showed_estimates ? "" : "; --estimate says what limits each kernel");
    if (outcome->timed_simulator)
        complain("the host's clock has timed the simulator, not a GPU; cudaEventElapsedTime or "
                 "--estimate gives the estimate for an " CARD_NAME);
}

// JSON has no infinity. Three decimals are more than the model knows.
static json_t *json_number(double value) {
    return isfinite(value) ? json_real(round(value * 1e3) / 1e3) : json_null();
}

static json_t *estimate_as_json(const KernelEstimate *estimate) {
    const LaunchEstimate *launch = &estimate->launch;
    json_t *busy = json_object(), *blamed = json_array();
    for (Unit unit = 0; unit < UNIT_COUNT; unit++)
        json_object_set_new(busy, UNIT_KEYS[unit], json_number(launch->busy[unit]));
    for (const Blame *each = estimate->blamed; each < estimate->blamed + estimate->blamed_count;
         each++)
        json_array_append_new(blamed,
                              json_pack("{so si so}", "file", json_text(each->place.file), "line",
                                        each->place.line, "share", json_number(each->share)));
    Occupancy full = launch->occupancy;
    json_t *occupancy = json_pack("{so si si ss}", "share",
                                  json_number((double)full.threads / THREADS_PER_MULTIPROCESSOR),
                                  "blocks", full.blocks, "registers", full.registers, "limit",
                                  OCCUPANCY_LIMIT_NAMES[full.limit]);
    Roofline place = roofline_of(launch);
    json_t *roofline = json_pack(
        "{so so so so so}", "flops_per_byte", json_number(place.flops_per_byte), "gigaflops",
        json_number(place.gigaflops), "peak_gigaflops", json_number(place.peak_gigaflops),
        "l2_gigabytes", json_number(place.l2_gigabytes), "dram_gigabytes",
        json_number(place.dram_gigabytes));
    char *advice = advise(launch);
    json_t *result = json_pack(
        "{so ss sI so ss so so so so ss}", "kernel", json_text(estimate->kernel->name), "card",
        CARD_NAME, "launches", (json_int_t)estimate->launches, "microseconds",
        json_number(estimate->microseconds), "limit", LIMIT_KEYS[launch->limit], "busy", busy,
        "occupancy", occupancy, "roofline", roofline, "blame", blamed, "advice", advice);
    free(advice);
    return result;
}

json_t *estimates_as_json(const SessionOutcome *outcome) {
    KernelEstimate *estimates = estimates_by_kernel(outcome->estimator);
    json_t *list = json_array();
    for (size_t i = 0; i < arrlenu(estimates); i++)
        json_array_append_new(list, estimate_as_json(&estimates[i]));
    arrfree(estimates);
    return list;
}
