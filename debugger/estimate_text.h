// A kernel's estimated time in words, and the roofline in characters, for any face to show.
#ifndef DEBUGGER_ESTIMATE_TEXT_H
#define DEBUGGER_ESTIMATE_TEXT_H

#include "sim/estimate/estimator.h"

// Each returns text that the caller frees.
// "34.2 us for 2 launches on an H100, limited by DRAM"
char *estimate_headline(const KernelEstimate *estimate);
// "dram 94%, l2 43%, issue 12%"
char *estimate_busy_units(const LaunchEstimate *launch);
char *estimate_occupancy(const LaunchEstimate *launch);
char *estimate_rates(const LaunchEstimate *launch);

// Rows that each end in a newline, as an stb_ds array; NULL if no kernel does floating-point work.
// The first kernel is the letter a, and so on as far as z.
char *draw_roofline(const KernelEstimate *estimates, size_t count);
enum { ROOFLINE_LETTERS = 26 };

#endif
