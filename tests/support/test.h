// What tests have in common: cmocka, scratch folders, and running programs.
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "sim/base.h"
#include "sim/files.h"

#include <setjmp.h>

#include <cmocka.h>

// A test function that needs no state: TEST(adds_two_numbers) { ... }
#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
size_t count_occurrences(const char *text, const char *part);

// Text that these return lasts until the test program ends, so tests need not free it.

// Hands over something from malloc, to be freed then.
char *keep(char *text);
// A new empty folder, removed then.
const char *scratch_folder(void);
// Writes FOLDER/NAME, making any folders in the name, and returns its path.
const char *write_in(const char *folder, const char *name, const char *text);
// The same in a new scratch folder.
const char *scratch_file(const char *name, const char *text);
// Fails the test if the file cannot be read.
const char *contents_of(const char *path);

typedef struct {
    int status; // or 128 plus a signal; 124 if it was stopped after two minutes
    const char *output, *errors;
} Outcome;

typedef struct {
    const char *input;  // text for standard input; NULL for none
    const char *folder; // where it runs; NULL for here
    const char *setup;  // shell commands that come first: "export NO_COLOR=1; ulimit -v 4000000"
} Surroundings;

// The absolute path of the program under test: $WARPSTEP, or else build/warpstep.
const char *warpstep_path(void);
Outcome run_arguments(Surroundings surroundings, const char *const *arguments);

#define RUN_IN(surroundings, ...) run_arguments(surroundings, (const char *[]){__VA_ARGS__, NULL})
#define RUN(...) RUN_IN((Surroundings){0}, __VA_ARGS__)
#define WARPSTEP(...) RUN(warpstep_path(), __VA_ARGS__)

// Shows what the program printed if the status is another.
#define assert_status(outcome, wanted) check_status(outcome, wanted, __FILE__, __LINE__)
void check_status(Outcome outcome, int wanted, const char *file, int line);

#endif
