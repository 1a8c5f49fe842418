#include "lessons/course/tolerance.h"

#include <math.h>

// Fewer values than this may all be small by chance.
enum { ENOUGH_VALUES = 8 };
// Format 1 took every output to be of size 1 at least. That still holds, within this factor.
enum { FORMAT_1_SLACK = 20 };

static int compare_reals(const void *one, const void *other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

Tolerance tolerance_of(const Exercise *exercise, Tolerance stated, double *expected,
                       double largest_input) {
    if (!isnan(stated.absolute)) return stated;
    size_t count = 0;
    for (size_t i = 0; i < arrlenu(expected); i++)
        if (isfinite(expected[i]) && expected[i] != 0) expected[count++] = fabs(expected[i]);
    if (count) qsort(expected, count, sizeof *expected, compare_reals);
    // The median, because a few huge values must not excuse errors in all the others.
    double typical = count ? expected[count / 2] : 0;
    if (count < ENOUGH_VALUES) typical = fmax(typical, fmin(largest_input, 1));
    if (exercise->format == 1) typical = fmax(typical, fmin(FORMAT_1_SLACK * typical, 1));
    stated.absolute = stated.relative * typical;
    return stated;
}

static double margin(double expected, Tolerance tolerance) {
    return tolerance.relative * fabs(expected) + tolerance.absolute;
}

bool is_close(double found, double expected, Tolerance tolerance) {
    if (!isfinite(expected)) return found == expected;
    return fabs(found - expected) <= margin(expected, tolerance);
}

void append_tolerance(char **text, double found, double expected, Tolerance tolerance) {
    if (!isfinite(found) || !isfinite(expected)) return;
    append_text(text,
                "It is off by %.3g. The tolerance is %.3g: %g relative, plus %.3g absolute.\n",
                fabs(found - expected), margin(expected, tolerance), tolerance.relative,
                tolerance.absolute);
}
